"""Hugging Face datasets, by their id or as objects. Each split is a part."""

import sys
from collections.abc import Mapping
from typing import Any

from sentikit.data.dataset import Parts
from sentikit.data.formats.arrow import from_arrow
from sentikit.data.guards import cause_of, check_memory
from sentikit.data.names import part_named
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, stack
from sentikit.errors import InputError, some

PREFIX = "hf:"
_STREAMED_ROWS = 10_000
_CLASSES = ("Dataset", "DatasetDict", "IterableDataset", "IterableDatasetDict")


def is_dataset(source: Any) -> bool:
    """Whether `source` is a Hugging Face dataset. This does not import the library."""
    module = sys.modules.get("datasets")
    return isinstance(source, tuple(getattr(module, name, ()) for name in _CLASSES))


def download(name: str) -> Any:
    """Fetch "hf:ID[:config][:split]". A lone suffix is a split if it is named like one."""
    path, *rest = name.removeprefix(PREFIX).split(":", 2)
    sliced_or_joined = bool(rest) and ("[" in rest[0] or (len(rest) == 1 and "+" in rest[0]))
    if sliced_or_joined or (len(rest) == 1 and part_named(rest[0])):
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
        # An unknown config or split is a ValueError, whose message lists the known ones.
        check = "config and the split" if isinstance(error, ValueError) else "network and the id"
        raise InputError(
            f"Could not load {name}: {cause_of(error)}.",
            fix=f"Check the {check}, as in hf:ID[:config][:split]. "
            "For data on this machine, give its path without hf:.",
        ) from error


def read_splits(source: Any, name: str, reading: Reading) -> Parts:
    """Read one split, or the training, dev, test and unlabelled splits among several."""
    if not isinstance(source, Mapping):
        return Parts(from_hugging_face(source, name, reading))
    splits = {str(split): data for split, data in source.items()}

    def read(split: str) -> RawTable:
        return from_hugging_face(splits[split], f"{name}/{split}", reading)

    if splits and (reading.predicting or len(splits) == 1):
        return Parts(stack(list(map(read, splits)), name))
    train, dev, test, unlabelled = (
        [split for split in splits if part_named(split) == part]
        for part in ("train", "dev", "test", "unlabelled")
    )
    if len(train) != 1 or len(test) > 1:
        raise InputError(
            f"{name} has the splits {some(splits)}, not one for training and one for testing.",
            fix="Choose one, as in hf:ID::SPLIT, and give another to --test.",
        )
    parts = Parts(read(train[0]), unlabelled=list(map(read, unlabelled)))
    parts.test, parts.dev = (read(found[0]) if found else None for found in (test, dev))
    if unused := [split for split in splits if split not in (*train, *dev[:1], *test, *unlabelled)]:
        parts.train.notes.append(f"Splits not used: {some(unused)}. --test can name one.")
    return parts


def from_hugging_face(data: Any, name: str, reading: Reading) -> RawTable:
    """Read one split, whether it is held whole or streamed."""
    import pyarrow

    batches, size = [], 0
    for batch in data.with_format("arrow").iter(_STREAMED_ROWS):
        batches.append(batch)
        check_memory(size := size + batch.nbytes, name)
    arrow = pyarrow.concat_tables(batches or [pyarrow.table({})], promote_options="permissive")
    features = data.features.to_dict() if data.features else {}
    return from_arrow(arrow, name, Format.HUGGING_FACE, reading, features)
