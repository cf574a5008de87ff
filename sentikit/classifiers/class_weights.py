"""What `class_weight` means: a factor on the cost of each class's rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sentikit._support.types import Array, Floats
from sentikit.errors import InputError, suggest


def class_weights(setting: Any, classes: Sequence[Any], sizes: Array) -> Floats:
    """Return the weight of a row of each class. Balanced classes each weigh the same in all.

    >>> class_weights("balanced", "ab", np.array([3, 1])).round(2).tolist()  # 4 / (2 · size)
    [0.67, 2.0]
    """
    if setting == "balanced":
        return np.asarray(sizes.sum() / (len(sizes) * sizes))
    weights = setting or {}
    unknown = [label for label in weights if label not in classes]
    if unknown and any(label not in weights for label in classes):  # Else a fold only lacks it.
        raise InputError(
            f"class_weight names {unknown[0]!r}, which is not a class.",
            fix=suggest(unknown[0], classes),
        )
    return np.array([weights.get(label, 1.0) for label in classes], float)


def by_name(setting: Any) -> Any:
    """Spell the labels in a mapping of weights as a Dataset does."""
    if isinstance(setting, Mapping):
        return {str(label): weight for label, weight in setting.items()}
    return setting
