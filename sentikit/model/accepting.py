"""Let each public function take any data that `load` does, with its reading options."""

from collections.abc import Iterable, Mapping, Sized
from contextlib import suppress
from os import PathLike
from typing import Any

from sentikit._support.progress import tell
from sentikit._support.types import Column
from sentikit.data.dataset import Dataset
from sentikit.data.loading import already_read, load, load_like
from sentikit.data.options import Labels, ReadingOptions, Source
from sentikit.data.schema.classes import NothingToRelabelError
from sentikit.errors import InputError, some
from sentikit.features.settings import FeatureOptions
from sentikit.model.model import Model

DISTRIBUTED_MODEL = "nbsvm"  # The default with a client, since auto cannot be distributed.
_ABOUT_LABELS = ("relabel", "label_separator", "label_column")  # What a saved model remembers.


class Options(ReadingOptions, FeatureOptions, total=False):
    """The keywords that most public functions share."""


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the options that are for reading, and the rest."""
    reading = {k: v for k, v in options.items() if k in ReadingOptions.__annotations__}
    return reading, {name: value for name, value in options.items() if name not in reading}


def read(
    source: Source,
    reading: Mapping[str, Any],
    like: tuple[Column, ...] = (),
    labels: Labels | None = None,
) -> Dataset:
    """Load `source`, with the feature columns `like` if any, and pass on its notes."""
    reading = {} if isinstance(source, Dataset) else reading  # They are for another source.
    data = load_like(source, like, labels, **reading) if like else load(source, labels, **reading)
    tell(data.notes)
    return data


def read_for(
    model: Model, source: Source, reading: Mapping[str, Any], labels: Labels | None = None
) -> Dataset:
    """Read data as the training data of `model` was read, as far as that suits it."""
    known = model.about.get("reading")
    known = known if isinstance(known, Mapping) and not isinstance(source, Dataset) else {}
    remembered = {name: known[name] for name in _ABOUT_LABELS if name in known.keys() - reading}
    if str(remembered.get("label_column")).lower() == "label":
        del remembered["label_column"]  # Naming it would let our own predictions pass as the truth.
    while remembered:  # This data may have other columns, so drop options until it reads.
        with suppress(InputError):
            data = read(source, remembered | dict(reading), model.columns, labels)
            if "relabel" in remembered:
                tell(["Relabelled the data as the model's training data was."])
            return data
        remembered.popitem()
    return read(source, reading, model.columns, labels)


def read_training(
    source: Source, reading: Mapping[str, Any], labels: Labels | None, test: Source | None
) -> Dataset:
    """Read data to train on. --relabel may name only labels of `test`."""
    try:
        return read(source, reading, labels=labels)
    except NothingToRelabelError:
        if test is None:
            raise
        plain = {**reading, "relabel": None}
        data = read(source, plain, labels=labels)
        tested = [load_like(test, data.columns, **each) for each in (plain, reading)]
        if tested[0]._fingerprint() == tested[1]._fingerprint():
            raise
        return data


def read_test(source: Source, reading: Mapping[str, Any], like: tuple[Column, ...]) -> Dataset:
    """Read data to test on. The label file serves it only if it has no labels of its own."""
    if reading.get("label_file") is not None:
        alone = load_like(source, like, **{k: v for k, v in reading.items() if k != "label_file"})
        source = alone if len(alone) else source
    return read(source, reading, like)


def require_unread(reading: Mapping[str, Any], *sources: Source | None) -> None:
    """Refuse reading options that would be ignored."""
    if reading and all(source is None or isinstance(source, Dataset) for source in sources):
        raise already_read(some(reading))


def require_only_reading(options: Mapping[str, Any], source: Source) -> None:
    """Refuse options that are not for reading; and all options, if `source` is already read."""
    if unknown := split_options(options)[1]:
        raise InputError(
            f"There is no option {some(unknown)}.", fix="Give those that `load` takes."
        )
    require_unread(options, source)


def models_and_labels(data: Source, second: Any, models: Any, labels: Any) -> tuple[Any, Any]:
    """Return the models and the labels of a call whose `second` argument may be either.

    It is the labels if they are not given by name, and it is a sequence, and `data` is in memory.
    A table may hold its own labels, so after a table a list must also have an item for each row.
    """
    single = isinstance(second, str | Mapping) or hasattr(second, "fit")
    are_labels = labels is None and isinstance(second, Iterable) and not single
    if isinstance(data, str | PathLike | Dataset):
        are_labels = are_labels and hasattr(second, "shape")
    elif are_labels and isinstance(second, list | tuple) and models is None:
        are_labels = _table_rows(data) in (None, len(second))
    if are_labels:
        return models, second
    if second is not None and models is not None:
        raise InputError("The model is given twice.", fix="Give it once.")
    return models if second is None else second, labels


def _table_rows(data: Any) -> int | None:
    """Count the rows of a table. Texts and matrices are not tables."""
    if isinstance(data, Mapping):
        column = next(iter(data.values()), ())
        return len(column) if isinstance(column, Sized) else 0
    first = data[0] if isinstance(data, list | tuple) and data else None
    records = isinstance(first, Mapping) or (
        isinstance(first, list | tuple) and any(isinstance(cell, str) for cell in first)
    )
    return len(data) if records or hasattr(data, "columns") or hasattr(data, "features") else None
