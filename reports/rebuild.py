"""Run the commands in README.md: all of them, or those of the reports that are named."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from sentikit.experiment.report.my_text import read_sections

HERE = Path(__file__).resolve().parent


def commands() -> dict[str, list[str]]:
    """Return the words of each command, by the name of the folder that it writes."""
    lines = (HERE / "README.md").read_text(encoding="utf-8").splitlines()
    found = [shlex.split(line) for line in lines if line.startswith("sentikit ")]
    return {Path(words[words.index("--report") + 1]).name: words for words in found}


def rebuild(name: str, words: list[str]) -> None:
    """Write a report afresh, and only then replace its folder. Keep any text in my-text.md."""
    folder = HERE / name
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch, "reports", name)
        fresh.mkdir(parents=True)
        if (folder / "my-text.md").exists():
            shutil.copy(folder / "my-text.md", fresh)
        if status := subprocess.call([sys.executable, "-m", *words], cwd=scratch):
            sys.exit(status)
        left_out = ["predictions.csv"]
        if not read_sections(fresh / "my-text.md"):
            left_out.append("my-text.md")
        if folder.exists():
            shutil.rmtree(folder)
        shutil.copytree(fresh, folder, ignore=shutil.ignore_patterns(*left_out))


def main(names: list[str]) -> None:
    known = commands()
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no report {unknown[0]!r}. Choose from {', '.join(known)}.")
    for name in names or known:
        print(shlex.join(known[name]), flush=True)
        rebuild(name, known[name])


if __name__ == "__main__":
    main(sys.argv[1:])
