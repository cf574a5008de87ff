"""Run the commands in README.md: all of them, or those of the reports that are named."""

import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def commands() -> dict[str, list[str]]:
    """Return the words of each command, by the name of the folder that it writes."""
    lines = (HERE / "README.md").read_text(encoding="utf-8").splitlines()
    found = [shlex.split(line) for line in lines if line.startswith("sentikit ")]
    return {Path(words[words.index("--report") + 1]).name: words for words in found}


def main(names: list[str]) -> None:
    known = commands()
    if unknown := [name for name in names if name not in known]:
        sys.exit(f"There is no report {unknown[0]!r}. Choose from {', '.join(known)}.")
    for name in names or known:
        print(shlex.join(known[name]), flush=True)
        if status := subprocess.call([sys.executable, "-m", *known[name]], cwd=HERE.parent):
            sys.exit(status)


if __name__ == "__main__":
    main(sys.argv[1:])
