"""Hugging Face datasets: by their id, or as objects."""

import sys
from typing import Any

from sentikit.data.names import part_named
from sentikit.errors import InputError

PREFIX = "hf:"
_CLASSES = ("Dataset", "DatasetDict", "IterableDataset", "IterableDatasetDict")


def is_dataset(source: Any) -> bool:
    """Whether `source` is a Hugging Face dataset, which it cannot be unless that is imported."""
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
        cause = " ".join(str(error).split())[:300].rstrip(".")
        # Its errors for an unknown config or split are ValueErrors, and list the known ones.
        suspects = (
            "the config and the split"
            if isinstance(error, ValueError)
            else "the network and the id"
        )
        raise InputError(
            f"Could not load {name}: {cause}.",
            fix=f"Check {suspects}, as in hf:ID[:config][:split]. "
            "For data on this machine, give its path without hf:.",
        ) from error
