"""Let each public function take any data that `load` does, with its reading options."""

from collections.abc import Callable, Mapping, Sized
from contextlib import suppress
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast

from sentikit._support.progress import tell
from sentikit._support.types import Column
from sentikit.data.dataset import Dataset
from sentikit.data.loading import already_read, load, load_like
from sentikit.data.options import Labels, ReadingOptions, Source
from sentikit.data.schema.classes import NothingToRelabelError
from sentikit.errors import InputError, some
from sentikit.features.settings import FeatureOptions
from sentikit.learners.registry import BUILT_IN_MODELS, MODELS
from sentikit.model.model import Model

F = TypeVar("F", bound=Callable[..., Any])

DISTRIBUTED_MODEL = "nbsvm"  # The default with a client, since auto cannot be distributed.
_ABOUT_LABELS = ("relabel", "label_separator", "label_column")  # What a saved model remembers.


class Options(ReadingOptions, FeatureOptions, total=False):
    """The keywords that most public functions share."""


def split_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the options that are for reading, and the rest."""
    reading = {k: v for k, v in options.items() if k in ReadingOptions.__annotations__}
    return reading, {name: value for name, value in options.items() if name not in reading}


def read(
    source: Source, reading: Mapping[str, Any], like: tuple[Column, ...] = (),
    labels: Labels | None = None,
) -> Dataset:  # fmt: skip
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
    while remembered:  # The last is given up first: this data may have other names.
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


def labels_may_be_second(function: F) -> F:
    """Accept labels in the place of the model, as in `train(texts, labels, model="nbsvm")`."""

    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        if len(given) > 1 and named.get("labels") is None and _are_labels(given[1], given[0]):
            return function(given[0], *given[2:], **named | {"labels": given[1]})
        return function(*given, **named)

    return cast(F, call)


def _are_labels(given: object, data: Source) -> bool:
    def is_model(each: object) -> bool:
        if isinstance(each, str):
            named = each.partition(":")[0] in (*MODELS, *BUILT_IN_MODELS)
            return named or each.endswith(".sentikit")
        return isinstance(each, PathLike | Model) or hasattr(each, "fit")

    if isinstance(data, str | PathLike | Dataset) or isinstance(given, str | Mapping):
        return False
    if isinstance(given, list | tuple):
        if isinstance(data, list | tuple) and len(given) == len(data):  # A class may be "auto".
            return not all(map(is_model, given))
        files = all(len(str(each)) < 250 and Path(str(each)).is_file() for each in given)
        return len(given) > 1 and not files and not any(map(is_model, given))
    return isinstance(given, Sized) and not is_model(given)
