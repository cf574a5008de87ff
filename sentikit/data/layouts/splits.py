"""A Hugging Face dataset, whose splits are the training, dev, test and unlabelled parts."""

from collections.abc import Mapping
from typing import Any

from sentikit.data.formats.arrow import from_hugging_face
from sentikit.data.names import part_named
from sentikit.data.options import Reading
from sentikit.data.parts import Parts
from sentikit.data.table import RawTable, stack
from sentikit.errors import InputError, some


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
    parts = Parts(read(train[0]), read(test[0]) if test else None, list(map(read, unlabelled)))
    parts.dev = read(dev[0]) if dev else None
    if unused := [split for split in splits if split not in (*train, *dev[:1], *test, *unlabelled)]:
        parts.train.notes.append(f"Splits not used: {some(unused)}. --test can name one.")
    return parts
