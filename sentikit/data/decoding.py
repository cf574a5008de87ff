"""Bytes to text, in the same way for files, standard input and cells."""

import codecs
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sentikit import limits
from sentikit._support.progress import tell
from sentikit.data.guards import check_memory, read_bytes
from sentikit.errors import InputError
from sentikit.text.repair import repair

_WINDOWS = "windows-1252"
_UNKNOWN = "iso-8859-1"  # Tried last. It accepts any bytes, which stops the library guessing.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_CHARACTERS_TO_JUDGE = 1_000_000
_CHUNK_BYTES = 1 << 18
_STDIN = "Standard input"
_NAME_IT = "Name its encoding with --encoding, such as cp1251, gb18030, latin-1 or utf-16-le."


def decode(
    data: bytes, name: str, encoding: str | None, line: Callable[[int], int] = int
) -> tuple[str, list[str]]:
    """Return the text, with line feeds for line ends, and a note if its encoding was a guess.

    If `data` is only a piece of the file `name`, `line` turns its line numbers into the file's.
    """
    notes = []
    if encoding is not None:
        try:
            text = data.decode(encoding)
        except UnicodeError as error:
            number = line(data.count(b"\n", 0, getattr(error, "start", 0)) + 1)
            raise InputError(f"{name}, line {number} is not in {encoding}.", _NAME_IT) from None
    elif b"\0" not in data and (utf8 := _as_utf8(data)) is not None:  # UTF-16 would have NULs.
        text = utf8
    elif len(data) <= 4 and data in _BYTE_ORDER_MARKS:
        text = ""  # Some versions of the library read no bytes as the text b''.
    else:
        from bs4.dammit import UnicodeDammit

        found = UnicodeDammit(data, user_encodings=["utf-8", _WINDOWS, _UNKNOWN])
        text = found.unicode_markup or ""
        if found.original_encoding == _UNKNOWN or text.count("\0", 0, 200) > 3:
            raise InputError(
                f"{name} is not text in UTF-8, in UTF-16 with a BOM, or in Windows-1252.",
                fix=_NAME_IT,
            )
        if found.original_encoding == _WINDOWS:
            _refuse_other_script(text, name)
            notes.append(_windows_note(text, name))
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined end to end have a byte-order mark where each one started.
    return text.removeprefix("\ufeff").replace("\n\ufeff", "\n"), notes


def _as_utf8(data: bytes) -> str | None:
    """Most files need no detection, and the library for that is slow to import."""
    try:
        return data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")
    except UnicodeError:
        return None


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not a text encoding."""
    try:
        "a".encode(encoding)
        codecs.getincrementaldecoder(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"There is no encoding named {encoding!r}.",
            fix="Give --encoding a name such as utf-8, utf-16, cp1252, cp1251 or gb18030.",
        ) from None


def encoding_of(data: bytes, given: str | None, guessed: bool = False) -> str:
    """Name the encoding that `decode` used, so that the text can be written back in it."""
    marked = next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    return _WINDOWS if guessed else marked or given or "utf-8"


def is_wide(encoding: str) -> bool:
    """Whether a line feed takes several bytes, as in UTF-16. Such data cannot be cut at 0x0A."""
    return b"\n".decode(encoding, "ignore") != "\n"


def stream_lines(stream: Any, encoding: str | None = None) -> Iterator[list[str]]:
    """Yield the lines of standard input in batches, as soon as they have arrived."""
    if encoding is not None:
        check_encoding(encoding)
    done, noted = 0, False
    for data in _whole_lines(stream, encoding):
        text, notes = decode(data, _STDIN, encoding, done.__add__)
        tell([] if noted else notes)
        lines = split_lines(text)
        if len(data) > limits.DOCUMENT_BYTES:
            for number, line in enumerate(lines, done + 1):
                size = len(line.encode(errors="replace"))
                limits.check_document(size, f"{_STDIN}, line {number}")
        done, noted = done + len(lines), noted or bool(notes)
        if lines:
            yield lines


def _whole_lines(stream: Any, encoding: str | None) -> Iterator[bytes]:
    """Yield the complete lines that have arrived so far, or one line that is past the limit."""
    pending, wide = bytearray(), None
    while chunk := stream.read1(_CHUNK_BYTES):
        pending += chunk
        if wide is None and (len(pending) >= 4 or b"\n" in pending):
            wide = is_wide(encoding_of(bytes(pending), encoding))
        if wide:  # In UTF-16 the byte of a line feed may be half of a character, so read it all.
            check_memory(len(pending), _STDIN)
            continue
        # A carriage return ends a line too, unless a line feed may be about to follow it.
        end = pending.rfind(b"\n") + 1 or pending.rstrip(b"\r").rfind(b"\r") + 1
        if end or len(pending) > limits.DOCUMENT_BYTES:
            yield bytes(pending[: end or None])
            del pending[: end or None]
    yield bytes(pending)


def split_lines(text: str) -> list[str]:
    """Split at line feeds only: `splitlines` also splits at characters found inside reviews."""
    return text.removesuffix("\n").split("\n") if text else []


def _refuse_other_script(text: str, name: str) -> None:
    """Western words have an accent here and there. Russian or Chinese bytes give long runs."""
    start = repair(text[:_CHARACTERS_TO_JUDGE])  # Part of it may be UTF-8, which is mended later.
    runs = [run for run in _NOT_ASCII.findall(start) if sum(map(str.isalpha, set(run))) > 3]
    if 2 * len("".join(runs)) > len("".join(_NOT_ASCII.findall(start))):
        raise InputError(
            f"{name} is not UTF-8, and as Windows-1252 it reads {runs[0][:30]!r}.", fix=_NAME_IT
        )


def _windows_note(text: str, name: str) -> str:
    first = found.start() if (found := _NOT_ASCII.search(text)) else 0
    before = re.split("[\r\n]", text[max(0, first - 20) : first])[-1]
    sample = " ".join((before + re.split("[\r\n]", text[first : first + 30])[0]).split())
    return (
        f"{name} is not UTF-8, and was read as Windows-1252: {sample!r}. "
        "If that looks wrong, use --encoding."
    )


def read_stop_words(path: Path) -> list[str]:
    """Return the words in `path`, split at line ends, spaces or commas. "# " starts a comment."""
    text, _ = decode(read_bytes(path, str(path)), str(path), None)
    words = re.sub(r"(?m)^# .*", "", text).split()
    return [part for word in words for part in ([word] if word == "," else word.split(",")) if part]
