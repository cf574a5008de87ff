"""The allowed values of each setting. A name means the same everywhere, so there is one table."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

from sentikit._support.types import Matrix
from sentikit.errors import InputError, quoted, require_choice


def _number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and abs(float(value)) < 1e100


def _whole(value: Any, least: int, most: float = math.inf) -> bool:
    return isinstance(value, Integral) and _number(value) and least <= int(value) <= most


def _one_share(value: Any) -> bool:
    shares = list(value.values()) if isinstance(value, Mapping) else []
    return not value or (len(shares) == 1 and _number(shares[0]) and 0 < shares[0] < 1)


_RULES: list[tuple[str, str, Callable[[Any], bool]]] = [
    ("C smoothing f_beta", "a number above 0", lambda v: _number(v) and v > 0),
    ("learning_rate", "a number above 0", lambda v: v is None or (_number(v) and v > 0)),
    ("gamma", "a number above 0, or scale", lambda v: v == "scale" or (_number(v) and v > 0)),
    ("alpha tol coef0 strong", "a number, 0 or more", lambda v: _number(v) and v >= 0),
    ("threshold", "a number", _number),
    ("beta unlabelled_weight abstain", "from 0 to 1", lambda v: _number(v) and 0 <= v <= 1),
    ("hold_out", "above 0 and below 1, such as 0.2", lambda v: _number(v) and 0 < v < 1),
    ("max_epochs min_df top", "a whole number, 1 or more", lambda v: _whole(v, 1)),
    ("degree", "a whole number from 1 to 10", lambda v: _whole(v, 1, 10)),
    ("folds", "a whole number, 2 or more", lambda v: _whole(v, 2)),
    ("common", "a whole number, 0 or more", lambda v: _whole(v, 0)),
    ("seed", "a whole number from 0 to 4294967295", lambda v: _whole(v, 0, 2**32 - 1)),
    (
        "random_state",
        "a whole number, 0 or more",
        lambda v: v is None or hasattr(v, "bytes") or _whole(v, 0, 2**32 - 1),
    ),
    (
        "jobs",
        "a whole number, 1 or more, or -1 for all cores",
        lambda v: v is None or (_whole(v, -(2**31)) and v != 0),
    ),
    (
        "keep reduce labelled clusters min_count",
        "a whole number, 1 or more (or none, in a list of values, to leave it unset)",
        lambda v: v is None or _whole(v, 1),
    ),
    ("averaged shuffle normalise negation scale", "true or false", lambda v: v in (True, False)),
    ("precision", "one label and a share between 0 and 1, as in --precision neg=0.9", _one_share),
    (
        "class_weight",
        "balanced or none (or in Python, a weight above 0 for each class)",
        lambda v: (
            all(_number(weight) and weight > 0 for weight in v.values())
            if isinstance(v, Mapping)
            else v in (None, "balanced")
        ),
    ),
]

CHOICES: dict[str, tuple[Any, ...]] = {
    "tokens": ("words", "whitespace", "treebank", "tweet", "characters"),
    "weight": ("presence", "count", "tfidf"),
    "select": ("chi2", "mi"),
    "by": ("chi2", "mi"),
    "map": ("poly2", None),
    "solver": ("auto", "newton", "gd", "sgd"),
    "schedule": ("constant", "inverse", "inverse-root"),
    "loss": ("squared-hinge", "squared_hinge", "hinge"),
    "kernel": ("linear", "poly", "rbf"),
    "multiclass": ("auto", "ovr", "ovo"),
    "split": ("stratified", "shuffled", "round-robin", "published"),
    "metric": ("accuracy", "macro-f1", "mae"),
    "significance": ("mcnemar", "sign", "permutation"),
}


def check_settings(**settings: Any) -> None:
    """Refuse the first setting whose value breaks its rule."""
    for name, value in settings.items():
        if name in CHOICES:
            require_choice(name, value, CHOICES[name])
        for names, wanted, holds in _RULES:
            if name in names.split() and not holds(value):
                raise InputError(f"{name} cannot be {quoted(value)}.", fix=f"It must be {wanted}.")


def as_seed(seed: Any) -> Any:
    """Draw a seed from one of NumPy's `RandomState`s or `Generator`s. Anything else is returned."""
    return int.from_bytes(seed.bytes(4)) if hasattr(seed, "bytes") else seed


def parse_value(typed: str) -> Any:
    """Read a setting's value as it was typed.

    >>> [parse_value(typed) for typed in ("10", "1e2", "1e-3", "True", "none", "rbf")]
    [10, 100, 0.001, True, None, 'rbf']
    """
    typed = typed.strip()
    for number in (int, float):
        try:
            value = number(typed)
        except ValueError:
            continue
        whole = "e" in typed.lower() and abs(value) < 1e15 and value % 1 == 0
        return int(value) if whole else value
    return {"true": True, "false": False, "none": None}.get(typed.lower(), typed)


def require(holds: object, part: str) -> None:
    """Check one `part` of a model file. The reader reports the error as damage."""
    if not holds:
        raise ValueError(f"its {part} is not valid")


def are_floats(shape: tuple[int, ...], *arrays: Matrix) -> bool:
    """Whether all the `arrays` hold floats, in this `shape`."""
    return all(array.shape == shape and array.dtype.kind == "f" for array in arrays)
