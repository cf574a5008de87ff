"""Put a report into its folder: whole or not at all, and over no file but our own."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from sentikit._io.files import replacing, writing
from sentikit.errors import InputError

if TYPE_CHECKING:
    from sentikit.evaluation.results import Results

_MANIFEST = ".sentikit-report"  # The files that we wrote, one a line.
_SIGNATURE = b"<!-- Written by sentikit. Writing the report again replaces this file. -->"
_ALWAYS = ("report.md", "results.json", "predictions.csv")
_SOMETIMES = re.compile(r"figures/[a-z0-9-]+\.(png|pdf)|tables/[a-z0-9-]+\.(csv|tex)")


def check_folder(folder: Path) -> None:
    """Refuse a place where a report cannot be written, leaving nothing behind."""
    with writing(folder):
        for place in (folder, folder / "figures", folder / "tables"):
            if os.path.lexists(place) and not place.is_dir():
                raise _in_the_way(place, "it is not a folder")
            if place != folder and place.is_symlink():
                raise _in_the_way(place, "it is a link")
            with replacing(place / _MANIFEST, rehearse=True):
                pass
        _require_ours(folder, _ALWAYS)


def write_report(results: "Results", folder: Path, command: str | None, *, excerpts: bool) -> Path:
    """Write the report of `results`; return the path of report.md."""
    from sentikit.report.contents import contents
    from sentikit.report.subject import Subject

    check_folder(folder)
    files = contents(Subject(results, command, excerpts))
    files["report.md"] += b"\n" + _SIGNATURE + b"\n"
    with writing(folder), ExitStack() as staged:
        _require_ours(folder, files)
        stale = _ours(folder) - set(files)
        files[_MANIFEST] = "".join(f"{name}\n" for name in sorted(files)).encode()
        # No file takes its place until all are written. Then the manifest goes first.
        for name, content in files.items():
            staged.enter_context(replacing(folder / name)).write_bytes(content)
        for name in stale:
            (folder / name).unlink()
    return folder / "report.md"


def _ours(folder: Path) -> set[str]:
    """Return the files that we wrote here. Anyone can edit a manifest, so its names are checked."""
    manifest, page = folder / _MANIFEST, folder / "report.md"
    if manifest.is_symlink():
        raise _in_the_way(manifest, "it is a link")
    listed = manifest.read_text("utf-8", "replace").split() if manifest.is_file() else []
    names = {name for name in listed if name in _ALWAYS or _SOMETIMES.fullmatch(name)}
    if page.is_file() and _SIGNATURE not in page.read_bytes():
        names.discard(page.name)
    return {
        name for name in names if (folder / name).is_file() and not (folder / name).is_symlink()
    }


def _require_ours(folder: Path, names: Iterable[str]) -> None:
    ours = _ours(folder)
    for name in names:
        if name not in ours and os.path.lexists(folder / name):
            raise _in_the_way(folder / name, "it exists, and is not part of a sentikit report")


def _in_the_way(path: Path, reason: str) -> InputError:
    return InputError(
        f"Cannot write {path}: {reason}.", fix="Move it, or choose another folder for the report."
    )
