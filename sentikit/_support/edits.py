"""Never replace a file that the user has changed since we wrote it.

The digest of each output is recorded in the user's state folder, so nothing is left beside the
output, and the record survives a program that saves by renaming, as Excel does.
"""

import hashlib
import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from sentikit._support.progress import tell
from sentikit._support.protection import not_inputs
from sentikit.errors import InputError


def digest(path: Path) -> str:
    """Return the SHA-256 of a file that may be about to be replaced."""
    with not_inputs(), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def refuse_read_only(path: Path) -> None:
    """Renaming would replace a read-only file, but its owner meant it to stay."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(
            f"Cannot write {path}: it is read-only.",
            fix="Choose another name, or make it writable.",
        )


def refuse_edited(path: Path) -> None:
    """Refuse a file that we wrote, and that has changed since."""
    if _has_content(path) and _recorded(path) not in (None, digest(path)):
        raise InputError(
            f"Cannot write {path}: it has been changed since sentikit wrote it.",
            fix="Choose another name, or delete it if you no longer need those changes.",
        )


def back_up_unknown(path: Path, new_digest: str) -> None:
    """Keep a copy of a file that we have no record of: it may hold someone's work."""
    if _has_content(path) and _recorded(path) is None and digest(path) != new_digest:
        copies = (path.with_stem(f"{path.stem}.backup-{n}") for n in count(1))
        copy = next(copy for copy in copies if not os.path.lexists(copy))
        with not_inputs():
            shutil.copy2(path, copy)
        tell([f"{path.name} already existed, so the old file is kept as {copy.name}."])


def record(path: Path, new_digest: str) -> None:
    """Remember what we wrote. Without a record, the next run keeps a backup."""
    with suppress(OSError):
        _record_of(path).parent.mkdir(parents=True, exist_ok=True)
        _record_of(path).write_text(new_digest, encoding="ascii")


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _recorded(path: Path) -> str | None:
    try:
        return _record_of(path).read_text(encoding="ascii") or None
    except OSError:
        return None


def _record_of(path: Path) -> Path:
    from platformdirs import user_state_path

    place = os.fsencode(os.path.normcase(path.resolve()))
    return user_state_path("sentikit") / "written" / hashlib.sha256(place).hexdigest()
