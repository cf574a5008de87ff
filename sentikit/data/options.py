"""The reading options, which travel together to every reader."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from sentikit._columns import Column
from sentikit.errors import InputError

_DELIMITER_NAMES = {
    "tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " ",
}  # fmt: skip


@dataclass(frozen=True)
class Reading:
    """The options of `load`, and what the caller already knows of the data."""

    text_column: str | int | None = None
    label_column: str | int | None = None
    feature_columns: Sequence[str | int] = ()
    ignore_columns: Sequence[str | int] = ()
    label_file: str | PathLike[str] | None = None
    lines: bool = False
    label_separator: str | None = None
    relabel: Mapping[Any, Any] | Sequence[str] | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | int | None = None
    like: tuple[Column, ...] | None = None  # The feature columns that the data must have.
    predicting: bool = False  # Every input counts, blank ones too, and none needs a label.

    def __post_init__(self) -> None:
        for option in ("feature_columns", "ignore_columns"):
            given = getattr(self, option)
            listed = [given] if isinstance(given, str | int) else () if given is None else given
            object.__setattr__(self, option, tuple(listed))
        if self.delimiter is not None:
            object.__setattr__(self, "delimiter", _one_character(self.delimiter))
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.label_separator == "":
            raise InputError("--label-separator is empty.", fix="Give one, such as ',' or '|'.")

    @property
    def chosen_columns(self) -> list[str | int]:
        """Every column that an option names."""
        single = [name for name in (self.text_column, self.label_column) if name is not None]
        return [*single, *self.feature_columns, *self.ignore_columns]

    @property
    def expected_names(self) -> list[str]:
        """The names that mark a row as the header."""
        named = [str(name) for name in self.chosen_columns if not str(name).isdecimal()]
        return named + [column.name for column in self.like or ()]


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


def _one_character(typed: str) -> str:
    delimiter = _DELIMITER_NAMES.get(typed.lower(), typed)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise InputError(
            f"--delimiter cannot be {typed!r}.", fix="Give one character, or tab or space."
        )
    return delimiter
