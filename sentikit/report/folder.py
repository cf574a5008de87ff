"""Write a report's folder whole or not at all, replacing no files but our own."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sentikit._io.files import keep_mode, remove_abandoned, rename_all, staging, undoing, writing
from sentikit._io.inputs import mark_outputs, not_inputs
from sentikit.errors import InputError

PAGES = ("report.md", "report.html")
_TOP_FILES = (*PAGES, "results.json", "predictions.csv")
_SUBFOLDERS = ("figures", "tables")
_SUBFOLDER_FILE = re.compile(r"figures/[a-z0-9-]+\.(png|pdf|svg)|tables/[a-z0-9-]+\.(csv|tex)")
_MANIFEST = ".sentikit-report"  # Lists the files that we wrote, one a line.
_LOCK = ".sentikit-lock"
_SIGNATURE = b"<!-- Written by sentikit. Writing the report again replaces this file. -->"


def check_folder(folder: Path, names: Iterable[str] = _TOP_FILES) -> None:
    """Refuse a folder in which a report with `names` cannot be written. Leave nothing behind."""
    with writing(folder):
        for place in (folder, *(folder / name for name in _SUBFOLDERS)):
            if os.path.lexists(place) and not place.is_dir():
                raise _in_the_way(place, "it is not a folder")
            if place != folder and place.is_symlink():
                raise _in_the_way(place, "it is a link")
        with staging(folder):  # Fails if the place is not writable.
            if folder.exists():
                with _locked(folder):
                    _files_to_replace(folder, names)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the report in `folder` with `files`, each named by its path in the folder."""
    if unknown := [name for name in files if not _is_report_file(name)]:
        raise ValueError(f"A later run would not recognise {unknown} as part of a report.")
    check_folder(folder, files)
    contents = {_MANIFEST: "".join(f"{name}\n" for name in sorted(files)).encode(), **files}
    with writing(folder), staging(folder) as stage:
        new, old = stage / "new", stage / "old"
        for name, content in contents.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content + b"\n%s\n" % _SIGNATURE if name in PAGES else content)
            keep_mode(folder / name, new / name)
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            # The old manifest leaves last and the new one arrives first. So even after a kill, the
            # folder holds files of one report only, and its manifest lists them.
            leaving = [(folder / name, old / name) for name in _files_to_replace(folder, files)]
            rename_all(leaving + [(new / name, folder / name) for name in contents])
        for name in _SUBFOLDERS:
            remove_abandoned(folder / name)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Wait until no other process is replacing the report in `folder`."""

    def remove_lock() -> None:
        if lock.is_locked:
            with suppress(OSError):  # Windows refuses, and filelock removes it there on release.
                (folder / _LOCK).unlink()

    lock = FileLock(folder / _LOCK, thread_local=False)
    with lock, undoing(remove_lock):
        yield


def _files_to_replace(folder: Path, names: Iterable[str]) -> list[str]:
    """Return the old report's files, its manifest last. Refuse any other file among `names`."""
    with not_inputs():
        ours = _our_files(folder)
    for name in (*names, _MANIFEST):
        if name not in ours and os.path.lexists(folder / name):
            raise _in_the_way(folder / name, "it exists, and is not part of a sentikit report")
    mark_outputs(folder / name for name in ours)
    return ours


def _our_files(folder: Path) -> list[str]:
    """Return the files that we wrote here. Anyone can edit a manifest, so its names are checked."""
    manifest = folder / _MANIFEST
    if manifest.is_symlink():
        raise _in_the_way(manifest, "it is a link")
    if not manifest.is_file():
        return []
    listed = sorted(set(manifest.read_text("utf-8", "replace").split()))
    return [name for name in listed if _is_ours(folder, name)] + [_MANIFEST]


def _is_ours(folder: Path, name: str) -> bool:
    path = folder / name
    if not _is_report_file(name) or not path.is_file() or path.is_symlink():
        return False
    return name not in PAGES or _SIGNATURE in path.read_bytes()


def _is_report_file(name: str) -> bool:
    return name in _TOP_FILES or bool(_SUBFOLDER_FILE.fullmatch(name))


def _in_the_way(path: Path, reason: str) -> InputError:
    return InputError(
        f"Cannot write {path}: {reason}.", fix="Move it, or choose another folder for the report."
    )
