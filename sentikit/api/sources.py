"""Let each public function take any data that `load` does, with its reading options."""

from collections.abc import Mapping
from inspect import signature
from typing import Any

from sentikit._columns import Column
from sentikit._progress import note
from sentikit.data.dataset import Dataset
from sentikit.data.loading import load, load_like
from sentikit.errors import InputError, some

_READING = tuple(signature(load).parameters)[2:]
DISTRIBUTED_MODEL = "nbsvm"  # The default with a client, since auto cannot be distributed.


def part_options(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the options that are for reading, and the rest."""
    reading = {name: value for name, value in options.items() if name in _READING}
    return reading, {name: value for name, value in options.items() if name not in _READING}


def read(source: Any, reading: Mapping[str, Any], like: tuple[Column, ...] = ()) -> Dataset:
    """Load `source`, with the feature columns `like` if any, and pass on its notes."""
    data = load_like(source, like, **reading) if like else load(source, **reading)
    for message in data.notes:
        note(f"Note: {message}")
    return data


def require_unread(reading: Mapping[str, Any], *sources: Any) -> None:
    """Refuse reading options that would be ignored."""
    if reading and all(source is None or isinstance(source, Dataset) for source in sources):
        raise InputError(
            f"{some(reading)} cannot change a Dataset, which is already read.",
            fix="Give it to `sentikit.load`.",
        )
