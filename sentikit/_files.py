"""Write a file whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sentikit.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into our own error."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}.",
            fix="Choose a place that you can write to, and close any program that has it open.",
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path to write, which takes the place of `path` if all goes well."""
    with writing(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.", fix="Name a file.")
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            yield path
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.with_name(f".sentikit-{secrets.token_hex(6)}.part")
        scratch.touch()  # Fail now, not after the work.
        try:
            yield scratch
            scratch.replace(target)
        finally:
            with suppress(FileNotFoundError):
                scratch.unlink()
