"""Build the wheel from the source distribution, install it afresh, and use it from elsewhere."""

import json
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path


def run(*command: object, cwd: Path) -> str:
    words = list(map(str, command))
    return subprocess.run(words, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=Path(__file__).parents[1])
    (wheel,) = folder.glob("*-py3-none-any.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0].split("-")[0] for name in names} == {"sentikit"}
    assert "sentikit/py.typed" in names

    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    run(scripts / "python", "-m", "pip", "install", "--quiet", wheel, cwd=folder)
    run(scripts / "sentikit", "evaluate", "sample", "--report", "report", cwd=folder)
    assert (folder / "report" / "report.md").stat().st_size > 1000
    answer = run(scripts / "sentikit", "predict", "-t", "not bad at all", "--json", cwd=folder)
    assert json.loads(answer)["label"] == "pos"
    print(f"{wheel.name} installs and works.")
