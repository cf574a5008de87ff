"""Write a report's folder whole or not at all, replacing no files but our own."""

import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sentikit._support.files import keep_mode, rename_all, staging, undoing, writing
from sentikit._support.protection import digest, mark_outputs, not_inputs, refuse_read_only
from sentikit.errors import InputError

PAGES = ("report.md", "report.html")
MY_TEXT = "my-text.md"  # The user's own, and so never in the manifest.
_TOP_FILES = (*PAGES, "results.json", "predictions.csv")
_SUBFOLDERS = ("figures", "tables")
_SUBFOLDER_FILE = re.compile(r"figures/[a-z0-9-]+\.(png|pdf|svg)|tables/[a-z0-9-]+\.(csv|tex)")
_MANIFEST = ".sentikit-report"  # A line for each file that we wrote: its name and its SHA-256.
_LOCK = ".sentikit-lock"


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
    lines = [f"{name} {hashlib.sha256(files[name]).hexdigest()}\n" for name in sorted(files)]
    contents = {_MANIFEST: "".join(lines).encode(), **files}
    with writing(folder), staging(folder) as stage:
        new, old = stage / "new", stage / "old"
        for name, content in contents.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
            keep_mode(folder / name, new / name)
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            # The old manifest leaves last and the new one arrives first. So even after a kill, the
            # folder holds files of one report only, and its manifest lists them.
            leaving = [(folder / name, old / name) for name in _files_to_replace(folder, files)]
            rename_all(leaving + [(new / name, folder / name) for name in contents])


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
    """Return the old report's files, its manifest last. Refuse to replace the user's work."""
    written = _read_manifest(folder)
    ours = [name for name in written if digest(folder / name) == written[name]]
    if (folder / _MANIFEST).is_file():
        ours.append(_MANIFEST)
    mark_outputs(folder / name for name in ours)
    for name in (*names, _MANIFEST):
        if name in ours or not os.path.lexists(folder / name):
            continue
        if name in written:
            fix = "Rename it to keep your changes, or choose another folder for the report."
            if name in PAGES and (folder / MY_TEXT).exists():
                fix = f"Write your own text in {folder / MY_TEXT}, which each run sets in. {fix}"
            raise InputError(
                f"Cannot write {folder / name}: it differs from what sentikit recorded writing.",
                fix=fix,
            )
        raise _in_the_way(folder / name, "it exists, and is not part of a sentikit report")
    for name in ours:
        refuse_read_only(folder / name)
    return ours


def _read_manifest(folder: Path) -> dict[str, str]:
    """Return the digest of each file that we wrote. Anyone can edit the names, so check them."""
    manifest = folder / _MANIFEST
    if manifest.is_symlink():
        raise _in_the_way(manifest, "it is a link")
    if not manifest.is_file():
        return {}
    with not_inputs():
        lines = [line.partition(" ") for line in manifest.read_text("utf-8", "replace").split("\n")]
    return {
        name: written
        for name, _, written in lines
        if _is_report_file(name) and (folder / name).is_file() and not (folder / name).is_symlink()
    }


def report_files(files: Collection[str]) -> set[str]:
    """Return those of a folder's `files` that belong to a report of ours."""
    return {*filter(_is_report_file, files), MY_TEXT} if _MANIFEST in files else set()


def _is_report_file(name: str) -> bool:
    return name in _TOP_FILES or bool(_SUBFOLDER_FILE.fullmatch(name))


def _in_the_way(path: Path, reason: str) -> InputError:
    return InputError(
        f"Cannot write {path}: {reason}.", fix="Move it, or choose another folder for the report."
    )
