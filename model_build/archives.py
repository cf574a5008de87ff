"""Other people's data, from the folder that SENTIKIT_SHARED names."""

import os
import sys
import tarfile
import tempfile
from hashlib import sha256
from pathlib import Path

TABLE = Path(__file__).with_name("README.md")  # It gives each corpus's checksum.


def shared() -> Path:
    """Return the folder that holds corpora/."""
    if not os.environ.get("SENTIKIT_SHARED"):
        sys.exit("Set SENTIKIT_SHARED to the folder of corpora: see model_build/README.md.")
    return Path(os.environ["SENTIKIT_SHARED"])


def scratch() -> Path:
    """Return the folder for unpacked and generated data, which later runs reuse."""
    folder = Path(tempfile.gettempdir()) / "sentikit-benchmarks"
    folder.mkdir(exist_ok=True)
    return folder


def unpacked(archive: str) -> Path:
    """Return the folder into which corpora/`archive`.tar.gz has been unpacked."""
    folder = scratch() / archive
    if not folder.exists():
        partial = Path(tempfile.mkdtemp(dir=scratch()))
        with tarfile.open(shared() / "corpora" / f"{archive}.tar.gz") as packed:
            packed.extractall(partial, filter="data")
        partial.rename(folder)
    return folder


def files(pattern: str) -> list[Path]:
    """Return the files that match "ARCHIVE/PATTERN", in order, once their checksum is right.

    The pattern starts below the archive's one top folder. README.md lists the checksums.
    """
    archive, _, within = pattern.partition("/")
    found = sorted(unpacked(archive).glob(f"*/{within}"), key=Path.as_posix)
    checksum = sha256(b"".join(path.read_bytes() for path in found)).hexdigest()[:16]
    if f"`{pattern}` | `{checksum}`" not in TABLE.read_text("utf-8"):
        sys.exit(f"The checksum of {pattern} is {checksum}, not that in model_build/README.md.")
    return found


def lines(pattern: str) -> list[str]:
    """Return the lines of the `files` that match `pattern`."""
    return [line for path in files(pattern) for line in lines_in(path)]


def lines_in(path: Path) -> list[str]:
    """Return the lines that are neither blank nor comments."""
    stripped = (line.strip() for line in path.read_text("utf-8", "replace").split("\n"))
    return [line for line in stripped if line and not line.startswith("; ")]
