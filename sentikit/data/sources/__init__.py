"""Read a path, a corpus's name or a Python object into the tables of its parts."""

import os
from os import PathLike
from pathlib import Path

from sentikit.data.cells import as_cells
from sentikit.data.dataset import Parts
from sentikit.data.formats import read_file
from sentikit.data.formats.objects import read_object
from sentikit.data.guards import read_bytes
from sentikit.data.options import Labels, Reading, Source
from sentikit.data.sources import catalogue, hugging_face
from sentikit.data.sources.archives import open_archive, unpack
from sentikit.data.sources.folders import find_data, open_directory
from sentikit.data.sources.layouts import read_folder
from sentikit.data.table import Format, RawTable
from sentikit.errors import InputError, some, suggest


def source_name(source: Source) -> str:
    """Return what to call `source` in messages and reports."""
    return os.fsdecode(source) if isinstance(source, str | PathLike) else "data"


def read_source(source: Source, labels: Labels | None, reading: Reading) -> Parts:
    """Read a path, a name, or an object in memory."""
    if hugging_face.is_dataset(source) and labels is None:
        return hugging_face.read_splits(source, "data", reading)
    if not isinstance(source, str | PathLike):
        return Parts(read_object(source, labels, reading))
    name = source_name(source)
    if labels is not None:
        raise InputError(
            f"Labels were given beside the path or name {name[:60]!r}.",
            fix="Give labels only with a list or an array; a file's come from label_column.",
        )
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    known = {corpus.name: corpus for corpus in catalogue.entries()}
    exists = name and os.path.exists(path)  # noqa: PTH110 (Path's raises for a very long name)
    if exists and not (name in known and _is_only_a_report(path, name)):
        parts = _read_path(path, name, reading)
        if not reading.predicting:
            parts.corpus, parts.citation = catalogue.identify(parts.train, parts.test)
        return parts
    if name.startswith(hugging_face.PREFIX):
        return hugging_face.read_splits(hugging_face.download(name), name, reading)
    if name not in known:
        raise _not_found(path, name, list(known), reading)
    if known[name].file:
        parts = _read_path(catalogue.fetch(name), name, reading)
    else:
        parts = Parts(_from_scikit_learn(name))
    parts.citation = known[name].citation
    return parts


def _is_only_a_report(path: Path, name: str) -> bool:
    """After `evaluate iris --report iris`, the name must still mean the corpus."""
    return (path / "report.html").exists() and not find_data(open_directory(path, name)).files


def _read_path(path: Path, name: str, reading: Reading) -> Parts:
    if folder := (open_directory if path.is_dir() else open_archive)(path, name):
        return read_folder(folder, reading)
    if reading.label_file is not None and reading.like is None:
        raise InputError(
            f"--label-file goes with a folder of texts, but {name} is one file.",
            fix="Name the folder, or put the labels in a column of the table.",
        )
    return Parts(read_file(unpack(read_bytes(path, name), name), name, reading))


def _from_scikit_learn(name: str) -> RawTable:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")()
    cells = [as_cells(column) for column in (*bunch.data.T, bunch.target_names[bunch.target])]
    return RawTable(name, Format.BUILT_IN, [*bunch.feature_names, "label"], cells)


def _not_found(path: Path, name: str, corpora: list[str], reading: Reading) -> InputError:
    try:
        nearby = [str(path.with_name(entry.name)) for entry in path.parent.iterdir()]
    except (OSError, ValueError):
        nearby = []
    fix = suggest(name, nearby[:1000] + corpora)
    if not fix.startswith("Did you mean"):
        fix = f"Give a path, hf:ID, or one of {some(corpora)}."
        fix += " For a text, use -t." if reading.predicting else ""
    return InputError(f"There is no file, folder or corpus named {name[:200]!r}.", fix=fix)
