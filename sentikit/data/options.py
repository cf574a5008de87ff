"""The reading options, which are passed to every reader."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Protocol, TypeAlias, TypedDict

from sentikit._support.types import Column
from sentikit.data.dataset import Dataset
from sentikit.data.decoding import check_encoding
from sentikit.errors import InputError

_DELIMITER_NAMES = {
    "tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " ",
}  # fmt: skip


class Shaped(Protocol):
    """An array, a sparse matrix or a DataFrame."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Source: TypeAlias = str | PathLike[str] | Dataset | Iterable[object] | Shaped
Labels: TypeAlias = Iterable[object] | Shaped
Name: TypeAlias = str | int  # Of a column or a sheet: its name, or its position from 1.
Relabel: TypeAlias = Mapping[Any, object] | Sequence[str]


class ReadingOptions(TypedDict, total=False):
    """The keyword arguments of `load`, for functions that pass them on."""

    text_column: Name | Sequence[Name] | None
    label_column: Name | None
    feature_columns: Sequence[Name]
    ignore_columns: Sequence[Name]
    id_column: Name | None
    group_column: Name | None
    label_file: str | PathLike[str] | None
    lines: bool
    label_separator: str | None
    relabel: Relabel | None
    encoding: str | None
    delimiter: str | None
    sheet: Name | Sequence[Name] | None


@dataclass(frozen=True)
class Reading:
    """The options of `load`, and what the caller already knows of the data."""

    text_column: Name | Sequence[Name] | None = None
    label_column: Name | None = None
    feature_columns: Sequence[Name] = ()
    ignore_columns: Sequence[Name] = ()
    id_column: Name | None = None
    group_column: Name | None = None
    label_file: str | PathLike[str] | None = None
    lines: bool = False
    label_separator: str | None = None
    relabel: Relabel | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: Name | Sequence[Name] | None = None
    like: tuple[Column, ...] | None = None  # The feature columns that the data must have.
    predicting: bool = False  # Every input counts, blank ones too, and none needs a label.
    omitted: range = range(0)  # The numbers of the file's lines that were cut out before reading.

    def __post_init__(self) -> None:
        for option in ("feature_columns", "ignore_columns"):
            object.__setattr__(self, option, _names(getattr(self, option)))
        if self.delimiter is not None:
            object.__setattr__(self, "delimiter", _one_character(self.delimiter))
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.label_separator == "":
            raise InputError("--label-separator is empty.", fix="Give one, such as ',' or '|'.")

    def line(self, number: int) -> int:
        """Return the number in the whole file of a line of the text that is being read."""
        return number if number < self.omitted.start else number + len(self.omitted)

    @property
    def text_columns(self) -> tuple[Name, ...]:
        """The columns that are joined into the text, if any are named."""
        return _names(self.text_column)

    @property
    def sheets(self) -> tuple[Name, ...]:
        """The sheets to read, if any are named."""
        return _names(self.sheet)

    @property
    def chosen_columns(self) -> list[Name]:
        """Every column that an option names."""
        single = (self.label_column, self.id_column, self.group_column)
        given = [name for name in single if name is not None]
        return [*self.text_columns, *given, *self.feature_columns, *self.ignore_columns]

    @property
    def expected_names(self) -> list[str]:
        """The names that mark a row as the header."""
        named = [str(name) for name in self.chosen_columns if not str(name).isdecimal()]
        return named + [name for column in self.like or () for name in column.sources]


def _names(given: Name | Sequence[Name] | None) -> tuple[Name, ...]:
    if given is None:
        return ()
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _one_character(typed: str) -> str:
    delimiter = _DELIMITER_NAMES.get(typed.lower(), typed)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise InputError(
            f"--delimiter cannot be {typed!r}.", fix="Give one character, or tab or space."
        )
    return delimiter
