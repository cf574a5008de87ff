"""The parts that a model file may hold, and how each becomes JSON and arrays.

A part is written as its kind, under "part", and its fields. Only the kinds in this table are
ever built, so a file names no code. The kinds and their fields' names are the file format: see
docs/model-file.md.
"""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from sentikit._columns import Column
from sentikit._types import Array
from sentikit.classifiers import scorers
from sentikit.errors import InputError
from sentikit.features.chain import Features
from sentikit.features.columns import Categories, Numbers, SideBySide
from sentikit.features.constant import Constant
from sentikit.features.steps import Keep, Poly2, Project
from sentikit.features.terms import Terms
from sentikit.text.tokeniser import Tokeniser
from sentikit.text.vocabulary import Vocabulary
from sentikit.training.pipeline import Member, Pipeline

KINDS: dict[str, type] = {
    "predictor": Pipeline, "member": Member, "features": Features, "column": Column,
    "terms": Terms, "tokeniser": Tokeniser, "vocabulary": Vocabulary, "numbers": Numbers,
    "categories": Categories, "side-by-side": SideBySide, "constant": Constant,
    "keep": Keep, "project": Project, "poly2": Poly2,
    "linear": scorers.Linear, "on-presence": scorers.OnPresence, "votes": scorers.Votes,
    "kernel": scorers.Kernel, "kernel-function": scorers.KernelFunction,
    "gaussian": scorers.Gaussian, "nearest": scorers.Nearest, "per-label": scorers.PerLabel,
}  # fmt: skip
_NAMES = {kind: name for name, kind in KINDS.items()}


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
    if isinstance(part, np.ndarray):
        return {"part": "array", "file": store(part)}
    if issparse(part):
        arrays = to_json((part.data, part.indices, part.indptr), store)
        return {"part": "sparse", "arrays": arrays, "shape": list(part.shape)}
    if type(part) not in _NAMES:
        raise InputError(
            "This model holds your own transformer or estimator, and a model file holds no code.",
            fix="Use sentikit's own features and models, or keep this one in memory.",
        )
    part = part.compact() if isinstance(part, Vocabulary) else part
    described = {field.name: to_json(getattr(part, field.name), store) for field in fields(part)}
    return {"part": _NAMES[type(part)], **described}


def from_json(described: Any, fetch: Callable[[str], Array]) -> Any:
    """Undo `to_json`."""
    if isinstance(described, list):
        return tuple(from_json(item, fetch) for item in described)
    if not isinstance(described, dict):
        return described
    kind = described["part"]
    if kind == "strings":
        if set(map(type, described["values"])) - {str}:
            raise ValueError("a list of strings holds something else")
        return list(described["values"])
    if kind == "array":
        return fetch(described["file"])
    given = {name: from_json(value, fetch) for name, value in described.items() if name != "part"}
    if kind == "sparse":
        matrix = csr_array(given["arrays"], shape=given["shape"])
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():  # SciPy skips this if the last start is 0 or less.
            raise ValueError("the rows of a sparse matrix run backwards")
        return matrix
    if kind == "tokeniser":
        given.setdefault("version", 1)  # Format 1 had one token rule, and did not name it.
    return KINDS[kind](**given)
