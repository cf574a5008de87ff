"""The parts that a model file may hold, and how each becomes JSON and arrays.

A part is written as its kind, under "part", and its fields, except keyword-only ones. Only the
kinds in this table are ever built, so a file names no code. The kinds and their fields' names are
the file format: see docs/model-file.md.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.csr import issparse
from sentikit._support.types import Array, Matrix
from sentikit._support.validation import require
from sentikit.errors import InputError
from sentikit.features.encoder import ENCODERS
from sentikit.text.vocabulary import Vocabulary

_MANY_ROWS, _LARGE_BYTES = 10, 100_000
KINDS = {
    "column": "sentikit._support.types:Column",
    "predictor": "sentikit.model.pipeline:Pipeline",
    "cascade": "sentikit.model.pipeline:Cascade",
    "member": "sentikit.model.pipeline:Member",
    "features": "sentikit.features.chain:Features",
    **ENCODERS,
    "adapter": "sentikit.features.network:Adapter",
    "phrases": "sentikit.features.phrases:Phrases",
    "tokeniser": "sentikit.text.tokeniser:Tokeniser",
    "vocabulary": "sentikit.text.vocabulary:Vocabulary",
    "keep": "sentikit.features.steps:Keep",
    "project": "sentikit.features.steps:Project",
    "poly2": "sentikit.features.steps:Poly2",
    "linear": "sentikit.classifiers.scorers:Linear",
    "unsmoothed": "sentikit.classifiers.scorers:Unsmoothed",
    "scaled": "sentikit.classifiers.perceptron:Scaled",
    "stacked": "sentikit.classifiers.scorers:Stacked",
    "on-presence": "sentikit.classifiers.bernoulli_nb:OnPresence",
    "votes": "sentikit.classifiers.multiclass:Votes",
    "kernel": "sentikit.classifiers.kernels:Kernel",
    "kernel-function": "sentikit.classifiers.kernels:KernelFunction",
    "gaussian": "sentikit.classifiers.gaussian_nb:Gaussian",
    "nearest": "sentikit.classifiers.cluster_label:Nearest",
    "per-label": "sentikit.classifiers.scorers:PerLabel",
}
_NAMES = {home: name for name, home in KINDS.items()}


def to_json(part: Any, store: Callable[[Array], str]) -> Any:
    """Describe `part`. `store` takes each array, and returns the name it is kept under."""
    if isinstance(part, np.generic):
        return part.item()
    if part is None or isinstance(part, str | int | float):
        return part
    if isinstance(part, list):
        return {"part": "strings", "values": part}
    if isinstance(part, tuple):
        return [to_json(item, store) for item in part]
    if isinstance(part, np.ndarray) and has_many_rows(part) and part.nbytes > _LARGE_BYTES:
        distinct, places = _distinct_columns(part)
        return {"part": "repeated", "distinct": store(distinct), "places": store(places)}
    if isinstance(part, np.ndarray):
        return {"part": "array", "file": store(part)}
    if issparse(part):
        arrays = to_json((part.data, part.indices, part.indptr), store)
        return {"part": "sparse", "arrays": arrays, "shape": list(part.shape)}
    home = f"{type(part).__module__}:{type(part).__name__}"
    if home not in _NAMES:
        raise InputError(
            "This model holds your own transformer or estimator, and a model file holds no code.",
            fix="Use sentikit's own features and models, or keep this one in memory.",
        )
    part = part.compact() if isinstance(part, Vocabulary) else part
    saved = [field.name for field in fields(part) if not field.kw_only]
    return {"part": _NAMES[home], **{name: to_json(getattr(part, name), store) for name in saved}}


def has_many_rows(array: Array) -> bool:
    """Whether `array` is like the weights of many classes, which repeat themselves."""
    return array.ndim == 2 and array.dtype.kind == "f" and len(array) > _MANY_ROWS


def _distinct_columns(table: Array) -> tuple[Array, Array]:
    """Terms that occur in the same texts get the same weights, so most columns are copies."""
    numbers: dict[bytes, int] = {}
    places = np.array([numbers.setdefault(column.tobytes(), len(numbers)) for column in table.T])
    return table[:, np.unique(places, return_index=True)[1]], places.astype(np.uint32)


class PartReader:
    """Undoes `to_json`. Equal vocabularies become one, so that a blend looks each term up once."""

    def __init__(self, fetch: Callable[[str], Array]) -> None:
        self.fetch = cache(fetch)
        self.vocabularies: list[tuple[object, Vocabulary]] = []

    def read(self, described: Any) -> Any:
        """Build the part that is `described`."""
        if isinstance(described, list):
            return tuple(map(self.read, described))
        if not isinstance(described, dict):
            return described
        kind = described["part"]
        if kind == "strings":
            require(set(map(type, described["values"])) <= {str}, "list of strings")
            return list(described["values"])
        if kind == "array":
            return self.fetch(described["file"])
        if kind == "repeated":
            distinct, places = self.fetch(described["distinct"]), self.fetch(described["places"])
            limits.check_dense(len(distinct), places.size, "its table of weights")
            return distinct.take(places, axis=1)
        for other, vocabulary in self.vocabularies:
            if other == described:
                return vocabulary
        given = {name: self.read(value) for name, value in described.items() if name != "part"}
        if kind == "sparse":
            return _sparse_matrix(given["arrays"], given["shape"])
        if kind == "tokeniser":
            given.setdefault("version", 1)  # Format 1 had one token rule, and did not name it.
        build = resolve_name(KINDS[kind])
        require(given.keys() <= {field.name for field in fields(build) if not field.kw_only}, kind)
        part = build(**given)
        if kind == "vocabulary":
            self.vocabularies.append((described, part))
        return part


def _sparse_matrix(arrays: tuple[Array, ...], shape: tuple[int, int]) -> Matrix:
    from scipy.sparse import csr_array

    matrix = csr_array(arrays, shape=shape)
    matrix.check_format(full_check=True)
    # SciPy skips this check if the last start is 0 or less.
    require((np.diff(matrix.indptr) >= 0).all(), "sparse matrix")
    return matrix
