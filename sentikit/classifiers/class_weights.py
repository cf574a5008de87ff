"""What `class_weight` and `sample_weight` mean: how much each row counts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sentikit._support.csr import group_sums
from sentikit._support.types import Array, Floats, Ints, Matrix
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


def sample_weights(given: Any, n_rows: int) -> Floats:
    """Return a weight for each row: by default, 1."""
    weights = np.asarray(1.0 if given is None else given, float)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"sample_weight does not hold a weight for each of the {n_rows:,} rows.",
            fix="Give one number for each row, 0 or more.",
        )
    if not weights.any():
        raise InputError("Every sample weight is zero.", fix="Give some rows a weight above 0.")
    return weights


def class_sums(
    X: Matrix, y: Ints, n_classes: int, weights: Floats, *, of_presence: bool = False
) -> Floats:
    """Sum the rows of `X`, or their presence, by class. Each row counts `weights` times."""
    if (weights == 1).all():  # This needs no copy of X.
        return group_sums(X, y, n_classes, of_presence=of_presence)
    rows = csr_array(X > 0 if of_presence else X)
    return group_sums(csr_array(rows.multiply(weights[:, None])), y, n_classes)


def by_name(setting: Any) -> Any:
    """Spell the labels in a mapping of weights as a Dataset does."""
    if isinstance(setting, Mapping):
        return {str(label): weight for label, weight in setting.items()}
    return setting
