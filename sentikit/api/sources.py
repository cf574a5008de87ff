"""Let each public function take any data that `load` does, with its reading options."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

from sentikit._columns import Column
from sentikit._io.progress import tell
from sentikit.data.dataset import Dataset
from sentikit.data.loading import already_read, load, load_like
from sentikit.errors import some

_READING = tuple(signature(load).parameters)[2:]
DISTRIBUTED_MODEL = "nbsvm"  # The default with a client, since auto cannot be distributed.


def part_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the options that are for reading, and the rest."""
    reading = {name: value for name, value in options.items() if name in _READING}
    return reading, {name: value for name, value in options.items() if name not in _READING}


def read(source: Any, reading: Mapping[str, Any], like: tuple[Column, ...] = ()) -> Dataset:
    """Load `source`, with the feature columns `like` if any, and pass on its notes."""
    reading = {} if isinstance(source, Dataset) else reading  # They are for another source.
    data = load_like(source, like, **reading) if like else load(source, **reading)
    tell(data.notes)
    return data


def read_test(source: Any, reading: Mapping[str, Any], like: tuple[Column, ...]) -> Dataset:
    """Read data to test on. The label file serves it only if it has no labels of its own."""
    if reading.get("label_file") is not None:
        alone = load_like(source, like, **{**reading, "label_file": None})
        source = alone if len(alone) else source
    return read(source, reading, like)


def require_unread(reading: Mapping[str, Any], *sources: Any) -> None:
    """Refuse reading options that would be ignored."""
    if reading and all(source is None or isinstance(source, Dataset) for source in sources):
        raise already_read(some(reading))
