"""Install from a wheel and from a git URL, outside the checkout, and use each with no network."""

import json
import os
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Runs the command line, and fails if anything looks up a host or opens a connection.
OFFLINE = """
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
from sentikit.cli import main
main()
"""


def run(*command: object, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def use(python: Path, folder: Path) -> None:
    def sentikit(*words: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        return run(python, "-c", OFFLINE, *words, status=status)

    assert "sentikit" in run(python.with_name("sentikit"), "--version").stdout
    sentikit("evaluate", "sample", "--report", folder / "report")
    sentikit("summarise", "sample", "--report", folder / "summary", "-o", folder / "out.xlsx")
    for page in ("report/report.md", "report/report.html", "summary/report.html"):
        assert (folder / page).stat().st_size > 1000
    answer = sentikit("predict", "-t", "not bad at all", "--json").stdout
    assert json.loads(answer)["label"] == "pos"
    for extra, words in {
        "encoder": ["predict", "-t", "fine", "-m", "english-large"],
        "dask": ["rank", "sample", "--scheduler", "local"],
    }.items():
        advice = sentikit(*words, status=2).stderr
        assert extra in advice and "pip install" in advice, advice


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    os.chdir(folder)
    os.environ.pop("PYTHONPATH", None)
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    (wheel,) = folder.glob("*-py3-none-any.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0].split("-")[0] for name in names} == {"sentikit"}
    assert "sentikit/py.typed" in names

    venv.create(folder / "env", with_pip=True)
    python = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    for number, source in enumerate((wheel, f"git+{ROOT.as_uri()}")):
        run(python, "-m", "pip", "install", source)
        use(python, folder / str(number))
        run(python, "-m", "pip", "uninstall", "--yes", "sentikit")
    os.chdir(ROOT)
    print(f"{wheel.name} and the git URL both install and work.")
