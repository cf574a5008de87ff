"""Open a saved model, or a built-in one. Nothing in a file is run, and every part is checked."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.model_signature import BUILT_IN_MODELS, MANIFEST, looks_like_model
from sentikit._support.types import Array, Matrix
from sentikit._support.validation import require
from sentikit.data.guards import open_zip
from sentikit.errors import InputError, some
from sentikit.features.terms import Terms
from sentikit.model.declining import Screen
from sentikit.model.file import FORMAT, FORMAT_VERSION, KINDS
from sentikit.model.model import Model
from sentikit.model.pipeline import Pipeline
from sentikit.model.privacy import Fingerprints
from sentikit.model.sentiments import sentiment_of
from sentikit.text.tokeniser import TOKENISER_VERSION
from sentikit.text.vocabulary import Vocabulary


def load_model(
    path: str | PathLike[str] | Model | None = None, *, neutral: bool | None = None
) -> Model:
    """Open a saved model, or the built-in "english" (default), "english-large" or "multilingual".

    A built-in model answers "neg", "neutral" or "pos"; with `neutral=False`, "neg" or "pos".
    """
    if path is None or (not isinstance(path, Model) and is_built_in(path)):
        model = _open_built_in("english" if path is None else str(path))
        return model._without("neutral") if neutral is False else model
    model = path if isinstance(path, Model) else _read(Path(path))
    has_neutral = any(sentiment_of(str(label)) == "neutral" for label in model.labels)
    if neutral is not None and neutral != has_neutral:
        raise InputError(
            f"The model has {'a' if has_neutral else 'no'} neutral class: its labels are "
            f"{some(map(str, model.labels))}.",
            fix=f"Leave out {'--neutral' if neutral else '--no-neutral'}, which is for a built-in "
            "model that is not already open. --abstain withholds uncertain labels.",
        )
    return model


def is_built_in(name: object) -> bool:
    """Whether `name` is that of a built-in model. A user's own file of that name comes first."""
    return str(name) in BUILT_IN_MODELS and not Path(str(name)).is_file()


def built_in_file(name: str) -> Path:
    """Return where the built-in model `name` is kept."""
    return Path(__file__).with_name(f"{name}.sentikit")


def _open_built_in(name: str) -> Model:
    """A text with no known term is neutral with probability ½, and otherwise neg or pos alike."""
    model = _read(built_in_file(name))
    pipeline, first = model._pipeline, model._pipeline.encoders[0]  # The English ones have words.
    odds = [2.0 if label == "neutral" else 1.0 for label in model.labels]
    return replace(
        model,
        columns=(replace(model.columns[0], titled=True),),
        _pipeline=replace(pipeline, fallback=(pipeline.temperature or 1.0) * np.log(odds)),
        _screen=Screen(True, first.vocabulary if isinstance(first, Terms) else None),
    )


def _read(path: Path) -> Model:
    if not path.is_file():
        fix = "Make one with `sentikit train`."
        if Path(f"{path}.sentikit").is_file():
            fix = f"Did you mean {path}.sentikit?"
        raise InputError(f"There is no model file {path}.", fix=fix)
    if not looks_like_model(path):
        raise _not_a_model(path)
    with path.open("rb") as stream:
        with _as_damage(path):
            archive = open_zip(stream, "it")
            manifest = json.loads(archive.read(MANIFEST))
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise _not_a_model(path)
        _check_versions(manifest, path)
        with _as_damage(path):
            return _build(manifest, archive)


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    """Report any error as a damaged file, since one wrong byte can cause nearly any kind."""
    try:
        yield
    except InputError as error:
        raise _damaged(path, error.problem.rstrip(".")) from error
    except RecursionError:
        raise _damaged(path, f"it nests past the limit of {limits.JSON_DEPTH} levels") from None
    except Exception as error:
        raise _damaged(path, f"{type(error).__name__}: {error}") from error


def _build(manifest: dict[str, Any], archive: zipfile.ZipFile) -> Model:
    read = _PartReader(archive).read
    labels, columns = tuple(manifest["labels"]), read(manifest["columns"])
    pipeline, temperature = read(manifest["predictor"]), float(manifest["temperature"])
    about = manifest["about"]
    packed, samples = read(manifest.get("text_hashes")), read(manifest.get("fingerprints"))
    require(set(map(type, labels)) <= {str, int, float, bool}, "list of labels")
    require(len(set(labels)) == len(labels), "list of labels")
    names = [name for column in columns for name in (column.name, *column.joined)]
    kinds = [column.kind for column in columns]
    require(set(map(type, names)) == {str}, "list of columns")
    require(set(kinds) <= {"text", "number", "category"}, "list of columns")
    require(1e-100 < temperature < 1e100, "temperature")  # So that no probability overflows.
    require(isinstance(about["settings"], dict), "description")
    json.dumps(about, allow_nan=False)
    require(isinstance(pipeline, Pipeline), "pipeline")
    pipeline.validate(kinds, len(labels))
    require(packed is None or (packed.dtype == np.uint8 and len(packed) == 8), "list of hashes")
    require(samples is None or (samples.dtype == np.uint64 and samples.ndim == 1), "list of hashes")
    pipeline = replace(pipeline, temperature=temperature)
    model = Model(labels=labels, columns=columns, about=about, _pipeline=pipeline)
    return replace(model, _fingerprints=Fingerprints.unpacked(packed, samples))


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as member:  # Reading to the end checks the member's CRC.
        array: Array = np.lib.format.read_array(member, allow_pickle=False)
        require(not member.read(1), name)
    require(array.dtype.kind in "iu" or array.dtype in (np.float32, np.float64), name)
    require(array.dtype.isnative and np.isfinite(array).all(), name)
    return array


def _check_versions(manifest: dict[str, Any], path: Path) -> None:
    newest = {"format_version": FORMAT_VERSION, "tokeniser_version": TOKENISER_VERSION}
    for key, known in newest.items():
        if type(manifest.get(key)) is not int or manifest[key] < 1:
            raise _damaged(path, f"it has no {key}")
        if manifest[key] > known:
            raise InputError(
                f"{path} was written by a newer sentikit: its {key} is {manifest[key]}, and this "
                f"one reads up to {known}.",
                fix="Upgrade sentikit.",
            )


def _not_a_model(path: Path) -> InputError:
    return InputError(f"{path} is not a model.", fix="Give a file that `sentikit train` wrote.")


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged ({cause:.200}).", fix="Copy it again, or train again.")


class _PartReader:
    """Builds parts. Equal vocabularies become one, so that a blend looks each term up once."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.fetch = cache(partial(_array, archive))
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
