"""Hugging Face datasets: by their id, or as objects."""

import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

from sentikit.data.formats.arrow import from_arrow
from sentikit.data.guards import check_memory
from sentikit.data.names import part_named
from sentikit.data.options import Reading
from sentikit.data.table import Later, Parts, RawTable, stack
from sentikit.errors import InputError, some

PREFIX = "hf:"


def is_dataset(source: Any) -> bool:
    """Whether `source` is a Dataset or a DatasetDict. It cannot be unless they are imported."""
    module = sys.modules.get("datasets")
    return isinstance(source, tuple(getattr(module, n, ()) for n in ("Dataset", "DatasetDict")))


def download(name: str) -> Any:
    """Fetch "hf:ID[:config][:split]". A lone suffix is a split if it is named like one."""
    path, *rest = name.removeprefix(PREFIX).split(":", 2)
    if "[" in "".join(rest[:1]) or (len(rest) == 1 and part_named(rest[0])):
        rest = ["", ":".join(rest)]
    config, split = [*rest, "", ""][:2]
    if not path:
        raise InputError(f"{name} names no dataset.", fix="Write hf:ID[:config][:split].")
    import datasets

    if not sys.stderr.isatty():
        datasets.disable_progress_bars()
    try:
        return datasets.load_dataset(path, config or None, split=split or None)
    except Exception as error:  # It has many errors of its own, and passes on those of others.
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(
            f"Could not load {name}: {cause}.",
            fix="Check the network and the id, as in hf:ID[:config][:split]. "
            "For data on this machine, give its path without hf:.",
        ) from error


def read_dataset(source: Any, name: str, reading: Reading) -> Parts:
    """Read one split, or the training, test and unlabelled splits among several."""
    if not isinstance(source, Mapping):
        return Parts(_table(source, name))
    read = {str(split): partial(_table, data, f"{name}/{split}") for split, data in source.items()}
    if read and (reading.predicting or len(read) == 1):
        return Parts(stack([each() for each in read.values()], name))
    train, test = ([split for split in read if part_named(split) == p] for p in ("train", "test"))
    if len(train) != 1 or len(test) > 1:
        raise InputError(
            f"{name} has the splits {some(read)}, not one for training and one for testing.",
            fix="Choose one, as in hf:ID::SPLIT, and give another to --test.",
        )
    spare = [split for split in read if part_named(split) == "unlabelled"]
    parts = Parts(read[train[0]](), read[test[0]]() if test else None)
    parts.unlabelled = [Later(len(source[split]), read[split]) for split in spare]
    if unused := [split for split in read if split not in (*train, *test, *spare)]:
        parts.train.notes.append(f"Splits not used: {some(unused)}. --test can name one.")
    return parts


def _table(data: Any, name: str) -> RawTable:
    check_memory(data.data.nbytes * len(data) // max(1, data.data.num_rows), name)
    arrow = data.with_format("arrow")[:]  # Unlike .data, this follows select and shuffle.
    return from_arrow(arrow, name, "Hugging Face dataset", data.features.to_dict())
