"""The model file: one zip of `model.json` and `.npy` arrays. See docs/model-file.md."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support.files import replacing
from sentikit._support.model_signature import MANIFEST, looks_like_model
from sentikit._support.types import Array
from sentikit._support.validation import require
from sentikit.data.guards import open_zip
from sentikit.errors import InputError
from sentikit.model.file_parts import PartReader, has_many_rows, to_json
from sentikit.model.pipeline import Pipeline
from sentikit.model.privacy import Fingerprints
from sentikit.text.tokeniser import TOKENISER_VERSION

FORMAT_VERSION = 3
_FORMAT = "sentikit-model"
_DEFLATE_BELOW = 8_000_000  # Larger arrays are stored as they are, so that they open quickly.


def write_model(path: Path, fields: Mapping[str, Any]) -> None:
    """Write the `fields` of a Model. The same model gives the same bytes."""
    pipeline, fingerprints = fields["_pipeline"], fields["_fingerprints"]
    arrays: dict[bytes, tuple[str, Array]] = {}

    def store(array: Array) -> str:
        """Equal arrays, such as the vocabularies of a blend, are stored once."""
        array = np.ascontiguousarray(array)
        key = f"{array.dtype}{array.shape}".encode() + sha256(array.data).digest()
        return arrays.setdefault(key, (f"arrays/{len(arrays)}.npy", array))[0]

    manifest = {
        "format": _FORMAT,
        "format_version": FORMAT_VERSION,
        "tokeniser_version": TOKENISER_VERSION,
        "about": fields["about"],
        "labels": fields["labels"],
        "temperature": pipeline.temperature,
        "columns": to_json(fields["columns"], store),
        "predictor": to_json(pipeline, store),
        "fingerprints": to_json(fingerprints.samples, store),
        "text_hashes": to_json(fingerprints.packed(), store),
    }
    with replacing(path, editable=False) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        text = json.dumps(manifest, allow_nan=False, separators=(",", ":"))
        archive.writestr(zipfile.ZipInfo(MANIFEST), text, zipfile.ZIP_DEFLATED)
        for name, array in arrays.values():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            deflated = array.nbytes < _DEFLATE_BELOW or has_many_rows(array)
            packing = zipfile.ZIP_DEFLATED if deflated else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), buffer.getvalue(), packing)


def read_model(path: Path) -> dict[str, Any]:
    """Return the fields of the Model in a file. Nothing in the file is run."""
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
        if not isinstance(manifest, dict) or manifest.get("format") != _FORMAT:
            raise _not_a_model(path)
        _check_versions(manifest, path)
        with _as_damage(path):
            return _fields(manifest, archive)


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


def _fields(manifest: dict[str, Any], archive: zipfile.ZipFile) -> dict[str, Any]:
    read = PartReader(partial(_array, archive)).read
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
    fields = {"labels": labels, "columns": columns, "about": about}
    fields["_fingerprints"] = Fingerprints.unpacked(packed, samples)
    return fields | {"_pipeline": replace(pipeline, temperature=temperature)}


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
