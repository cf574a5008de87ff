"""Bytes to text, with line feeds for line ends."""

import codecs
import re

from sentikit.errors import InputError

_WINDOWS = "windows-1252"
_UNKNOWN = "iso-8859-1"  # It reads any bytes, so it stands last to stop the library guessing.
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_NAME_IT = "Name its encoding with --encoding, such as cp1251, gb18030, latin-1 or utf-16-le."


def decode(data: bytes, name: str, encoding: str | None) -> tuple[str, list[str]]:
    """Return the text of the file `name`, and a note if its encoding was a guess."""
    notes = []
    if encoding is not None:
        text = _decode_as(data, name, encoding)
    elif data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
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
            notes.append(_windows_note(text, name))
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff"), notes


def split_lines(text: str) -> list[str]:
    """Split at line feeds only: `splitlines` also splits at characters found inside reviews."""
    return text.removesuffix("\n").split("\n") if text else []


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line} is not in {encoding}.", fix=_NAME_IT) from None


def _windows_note(text: str, name: str) -> str:
    first = found.start() if (found := _FOREIGN.search(text)) else 0
    sample = " ".join(text[max(0, first - 20) : first + 30].split())
    return (
        f"{name} is not UTF-8, and was read as Windows-1252: {sample!r}. "
        "If that looks wrong, use --encoding."
    )
