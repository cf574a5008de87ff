"""Write the model file: one zip of `model.json` and `.npy` arrays.

A part is written as its kind, under "part", and its fields, except keyword-only ones. Only the
kinds in this table are ever built, so a file names no code. The kinds and their fields' names are
the file format: see docs/model-file.md.
"""

import io
import json
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from sentikit._support.csr import issparse
from sentikit._support.files import replacing
from sentikit._support.model_signature import MANIFEST
from sentikit._support.types import Array
from sentikit.errors import InputError
from sentikit.features.encoder import ENCODERS
from sentikit.text.tokeniser import TOKENISER_VERSION
from sentikit.text.vocabulary import Vocabulary

FORMAT_VERSION = 3
FORMAT = "sentikit-model"
_DEFLATE_BELOW = 8_000_000  # Larger arrays are stored as they are, so that they open quickly.
_MANY_ROWS, _LARGE_BYTES = 10, 100_000
KINDS = {
    "column": "sentikit._support.types:Column",
    "predictor": "sentikit.model.pipeline:Pipeline",
    "cascade": "sentikit.model.pipeline:Cascade",
    "member": "sentikit.model.pipeline:Member",
    "features": "sentikit.features.chain:Features",
    **ENCODERS,
    "adapter": "sentikit.features.network:Adapter",
    "phrases": "sentikit.features.terms:Phrases",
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


def write_model(path: Path, model: Mapping[str, Any]) -> None:
    """Write a Model, given as its fields. The same model gives the same bytes."""
    pipeline, fingerprints = model["_pipeline"], model["_fingerprints"]
    arrays: dict[bytes, tuple[str, Array]] = {}

    def store(array: Array) -> str:
        """Equal arrays, such as the vocabularies of a blend, are stored once."""
        array = np.ascontiguousarray(array)
        key = f"{array.dtype}{array.shape}".encode() + sha256(array.data).digest()
        return arrays.setdefault(key, (f"arrays/{len(arrays)}.npy", array))[0]

    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "tokeniser_version": TOKENISER_VERSION,
        "about": model["about"],
        "labels": model["labels"],
        "temperature": pipeline.temperature,
        "columns": _to_json(model["columns"], store),
        "predictor": _to_json(pipeline, store),
        "fingerprints": _to_json(fingerprints.samples, store),
        "text_hashes": _to_json(fingerprints.packed(), store),
    }
    with replacing(path, editable=False) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        text = json.dumps(manifest, allow_nan=False, separators=(",", ":"))
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            deflated = array.nbytes < _DEFLATE_BELOW or _has_many_rows(array)
            packing = zipfile.ZIP_DEFLATED if deflated else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), buffer.getvalue(), packing)


def _to_json(part: Any, store: Callable[[Array], str]) -> Any:
    """Describe `part`. `store` takes each array, and returns the name it is kept under."""
    if isinstance(part, np.generic):
        return part.item()
    if part is None or isinstance(part, str | int | float):
        return part
    if isinstance(part, list):
        return {"part": "strings", "values": part}
    if isinstance(part, tuple):
        return [_to_json(item, store) for item in part]
    if isinstance(part, np.ndarray) and _has_many_rows(part) and part.nbytes > _LARGE_BYTES:
        distinct, places = _distinct_columns(part)
        return {"part": "repeated", "distinct": store(distinct), "places": store(places)}
    if isinstance(part, np.ndarray):
        return {"part": "array", "file": store(part)}
    if issparse(part):
        arrays = _to_json((part.data, part.indices, part.indptr), store)
        return {"part": "sparse", "arrays": arrays, "shape": list(part.shape)}
    home = f"{type(part).__module__}:{type(part).__name__}"
    if home not in _NAMES:
        raise InputError(
            "This model holds your own transformer or estimator, and a model file holds no code.",
            fix="Use sentikit's own features and models, or keep this one in memory.",
        )
    part = part.compact() if isinstance(part, Vocabulary) else part
    saved = [field.name for field in fields(part) if not field.kw_only]
    return {"part": _NAMES[home], **{name: _to_json(getattr(part, name), store) for name in saved}}


def _has_many_rows(array: Array) -> bool:
    """Whether `array` is like the weights of many classes, which repeat themselves."""
    return array.ndim == 2 and array.dtype.kind == "f" and len(array) > _MANY_ROWS


def _distinct_columns(table: Array) -> tuple[Array, Array]:
    """Terms that occur in the same texts get the same weights, so most columns are copies."""
    numbers: dict[bytes, int] = {}
    places = np.array([numbers.setdefault(column.tobytes(), len(numbers)) for column in table.T])
    return table[:, np.unique(places, return_index=True)[1]], places.astype(np.uint32)
