"""Find a pretrained model's files: in a folder, in the Hub's cache, or by downloading them."""

import hashlib
import logging
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from sentikit.errors import InputError, quoted

_HUB_NAME = re.compile(r"(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}", re.ASCII)
_COMMIT, _DIGEST = re.compile("[0-9a-f]{40}"), re.compile("(files|sha256):[0-9a-f]{64}")
_DATA = ["*.json", "*.txt", "*.model", "*.safetensors"]  # Neither code nor pickles.
# All that can change a vector: weights, settings such as the pooling, and the tokeniser's files.
_DIGESTED = [
    "*.safetensors",
    "*.json",
    "*.jinja",
    "*.model",
    "*.spm",
    "*.codes",
    "*vocab*",
    "merges*",
]
_EXAMPLE = "Give a folder, or a name on the Hugging Face Hub such as intfloat/e5-small-v2."


@dataclass(frozen=True)
class Checkpoint:
    """One version of a model: a Hub name and a commit, or a folder and a digest of its files."""

    name: str
    revision: str

    @classmethod
    def find(cls, name: str) -> "Checkpoint":
        """Return the version of `name` that is on this machine, or else the Hub's newest."""
        require_extra(name)
        if name and len(name) < 250 and (folder := Path(name).expanduser()).is_dir():
            return cls(str(folder.resolve()), _digest(folder))
        if not _HUB_NAME.fullmatch(name):
            raise InputError(f"There is no encoder {quoted(name)}.", fix=_EXAMPLE)
        name = name if "/" in name else f"sentence-transformers/{name}"
        return cls(name, _snapshot(name, None).name)

    def is_valid(self) -> bool:
        """Whether the fields, read from a file, are of either form."""
        if _DIGEST.fullmatch(self.revision):
            return self.name.isprintable()
        return bool(_HUB_NAME.fullmatch(self.name) and _COMMIT.fullmatch(self.revision))

    def folder(self) -> Path:
        """Return the folder that holds exactly this version."""
        require_extra(self.name)
        if _COMMIT.fullmatch(self.revision):
            return _snapshot(self.name, self.revision)
        digest = _weights_digest if self.revision.startswith("sha256:") else _digest
        if not Path(self.name).is_dir() or digest(Path(self.name)) != self.revision:
            raise InputError(
                f"This model needs the encoder in {self.name}, which is missing or has changed.",
                fix="Put that folder back as it was, or train again.",
            )
        return Path(self.name)


def require_extra(name: str) -> None:
    """Say what to install, if the encoder `name` cannot be run."""
    if find_spec("sentence_transformers") is None:
        raise InputError(
            f"The encoder {quoted(name)} needs the extra sentikit[encoder], which is missing.",
            fix='Install what it adds: pip install "sentence-transformers>=6" "torch>=2.11"',
        )


def _snapshot(name: str, revision: str | None) -> Path:
    from huggingface_hub import constants, snapshot_download

    fetch = partial(
        snapshot_download, name, allow_patterns=_DATA, ignore_patterns=["onnx/*", "openvino/*"]
    )
    # A version that was fetched by its commit is cached under no branch's name.
    kept = Path(constants.HF_HUB_CACHE).glob(f"models--{name.replace('/', '--')}/snapshots/*")
    for version in [revision] if revision else ["main", *sorted(each.name for each in kept)]:
        with suppress(OSError, ValueError):
            cached = Path(str(fetch(revision=version, local_files_only=True)))
            if any(cached.rglob("*.safetensors")):
                return cached
    # Logged rather than noted, since notes are silent in Python and a download must never be.
    logging.getLogger("sentikit").warning(
        "Note: Downloading the encoder %s from the Hugging Face Hub. It is kept for later use.",
        name,
    )
    try:
        return Path(str(fetch(revision=revision)))
    except Exception as error:  # The Hub's client raises its HTTP library's errors too.
        raise InputError(
            f"Could not download the encoder {quoted(name)} ({type(error).__name__}).",
            fix="Check the connection." if revision else f"Check the connection. {_EXAMPLE}",
        ) from error


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    files = {file for pattern in _DIGESTED for file in folder.rglob(pattern) if file.is_file()}
    for name in sorted(file.relative_to(folder).as_posix() for file in files):
        if "/." not in f"/{name}":  # Version control and download tools keep hidden records.
            digest.update(name.encode(errors="replace") + _file_digest(folder / name))
    return f"files:{digest.hexdigest()}"


def _weights_digest(folder: Path) -> str:
    """Return the digest that format 2 recorded, which covers the weights alone."""
    digest = hashlib.sha256()
    for file in sorted([*folder.glob("*.safetensors"), *folder.glob("*/*.safetensors")]):
        digest.update(_file_digest(file))
    return f"sha256:{digest.hexdigest()}"


def _file_digest(file: Path) -> bytes:
    """Each fold asks again, so remember the answer until the file changes."""
    status = file.stat()
    return _remembered_digest(file.resolve(), status.st_mtime_ns, status.st_size)


@cache
def _remembered_digest(file: Path, changed_at: int, size: int) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
