"""What every reader returns: columns of cells, none yet chosen as the text or the label."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, Literal

from sentikit import limits
from sentikit._support.types import Matrix
from sentikit.data.cells import Cells, NumberCells
from sentikit.data.names import name_key
from sentikit.errors import InputError, some

# When two separators fit a file equally well, the first wins: commas are common in texts.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma"}


class Format(Enum):
    """What a table was read from. Each value is the name that users see."""

    DELIMITED = "delimited table"
    WORKBOOK = "workbook"
    JSON = "JSON"
    JSON_LINES = "JSON Lines"
    PARQUET = "Parquet table"
    ARROW = "Arrow table"
    ARFF = "ARFF table"
    LIBSVM = "LIBSVM lines"
    FASTTEXT = "fastText lines"
    LINES = "one text a line"
    NUMBERED_LINES = "one label and text a line"
    DOCUMENTS = "folder of texts"
    HUGGING_FACE = "Hugging Face dataset"
    BUILT_IN = "built-in table"
    DATA_FRAME = "DataFrame"
    COLUMNS = "dict of columns"
    RECORDS = "list of records"
    ROWS = "list of rows"
    TEXTS = "list of texts"
    ARRAY = "array"
    SPARSE = "sparse matrix"

    @property
    def unit(self) -> str:
        """The word for a row in messages: "line", "row" or "item"."""
        if self in (Format.WORKBOOK, Format.PARQUET, Format.DATA_FRAME):
            return "row"
        return "item" if self is Format.JSON else "line"


@dataclass
class RawTable:
    """Columns of cells, where they came from, and any roles that the format declares."""

    name: str
    format: Format
    header: list[str]
    cells: list[Cells]  # One sequence for each column.
    notes: list[str] = field(default_factory=list)
    named: bool = True  # Whether the header is the file's own.
    fixed: bool = False  # Whether the columns are just "text" or `matrix`, then "label".
    matrix: Matrix = None  # The features, if they came as a matrix of numbers.

    # What the format declares.
    text: int | None = None
    label: int | None = None
    kinds: dict[str, Literal["text", "number", "category", "unused"]] = field(default_factory=dict)
    ids: list[str] | None = None
    index: Any = None  # That of a pandas object.

    # Where the cells are. Numbers count from 1: lines of a text file, or rows of a sheet.
    numbers: Sequence[int] | None = None  # Where each row starts.
    header_number: int | None = None
    first_column: int = 1
    sheet: str | None = None
    merged: dict[int, list[int]] = field(default_factory=dict)  # By row: columns merged upwards.
    uncalculated: list[int] = field(default_factory=list)  # Columns of formulas with no results.
    marks: Sequence[str] = ()  # What an earlier run recorded in a workbook about its columns.
    separator: str = ""  # Of a delimited table with several columns.
    encoding: str = ""  # Of a text file, as Python names it; "utf-8-sig" has a byte-order mark.
    contents: bytes = field(default=b"", repr=False)  # The file, kept by `predict` to write back.
    shards: list["RawTable"] = field(default_factory=list)  # The files or sheets, if several.

    longest: int | None = None  # No cell has more bytes than this, if the reader could tell.

    def __len__(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    @property
    def description(self) -> str:
        """The format in words, such as "3 shards of comma-separated table"."""
        if self.shards:
            kind = "shards" if self.shards[0].sheet is None else "sheets"
            return f"{len(self.shards):,} {kind} of {self.shards[0].description}"
        if self.format is not Format.DELIMITED:
            return str(self.format.value)
        kind = (SEPARATORS | {" ": "space"}).get(self.separator, repr(self.separator))
        return f"{kind}-separated table" if self.separator else "one-column table"

    def locate(self, row: int) -> tuple["RawTable", int]:
        """Return the file or sheet that holds `row`, and the row's position in that."""
        if not self.shards:
            return self, row
        starts = [0, *accumulate(map(len, self.shards))]
        shard = bisect_right(starts, row) - 1
        return self.shards[shard].locate(row - starts[shard])

    def place(self, row: int) -> str:
        """Name a row within this table for a message, as in "line 7"."""
        if self.shards:
            shard, own = self.locate(row)
            return shard.where(own).removeprefix(self.name).lstrip("/, ")
        if self.numbers is not None:
            return f"{self.format.unit} {self.numbers[row]}"
        return self.ids[row] if self.ids else f"row {row + 1}"

    def where(self, row: int) -> str:
        """Name a row in full, as in "reviews.csv, line 7"."""
        return f"{self.name}, {self.place(row)}"

    def places(self, rows: Sequence[int]) -> str:
        """Name the first few of `rows` for a note."""
        return ", ".join(map(self.place, rows[:5])) + (" and more" if len(rows) > 5 else "")

    def column_name(self, position: int) -> str:
        """Return a column's name, which is "column 3" if the header leaves it blank."""
        return self.header[position] or f"column {position + 1}"

    def named_column(self, name: str) -> int | None:
        """Return the position of the column called `name`, in any case, if there is one."""
        found = self._positions.get(name_key(name), [])
        found = [at for at in found if self.header[at] == name] or found
        if len(found) > 1:
            raise InputError(
                f"{self.name} has {len(found)} columns named {name!r}.",
                fix="Rename one, or give the column's position from 1.",
            )
        return found[0] if found else None

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for at in range(len(self.header)):
            positions.setdefault(name_key(self.column_name(at)), []).append(at)
        return positions

    def check_sizes(self) -> None:
        """Refuse a cell past the document limit."""
        if self.longest is not None and self.longest <= limits.DOCUMENT_BYTES:
            return
        suspect = limits.DOCUMENT_BYTES // 4  # A character takes at most four bytes.
        for cells in self.cells:
            if not isinstance(cells, NumberCells) and max(map(len, cells), default=0) > suspect:
                for row, cell in enumerate(cells):
                    limits.check_document(len(cell.encode(errors="replace")), self.where(row))


def numbered_header(width: int) -> list[str]:
    """Name the columns of a table that has no header."""
    return [f"column {position + 1}" for position in range(width)]


def text_table(name: str, format: Format, texts: Cells, labels: Cells | None = None) -> RawTable:
    """Make the table of a format that holds only texts and their labels."""
    cells = [texts, [""] * len(texts) if labels is None else labels]
    return RawTable(name, format, ["text", "label"], cells, fixed=True)


def matrix_table(
    name: str, format: Format, matrix: Matrix, labels: Cells | None = None
) -> RawTable:
    """Make the table of a format that holds only numbers and their labels."""
    cells = [[""] * matrix.shape[0] if labels is None else labels]
    return RawTable(name, format, ["label"], cells, fixed=True, matrix=matrix)


def stack(tables: Sequence[RawTable], name: str) -> RawTable:
    """Join shards or sheets end to end, matching their columns by name."""
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    shards = [table for table in tables if len(table)] or [tables[0]]
    first = shards[0]
    if len(shards) == 1:
        return replace(first, notes=notes)
    aligned = [_in_order_of(first, table) for table in shards]
    cells: list[Cells] = [list(chain.from_iterable(each)) for each in zip(*aligned, strict=True)]
    whole = replace(first, name=name, cells=cells, notes=notes, shards=shards, contents=b"")
    whole.ids = whole.numbers = whole.sheet = whole.longest = None  # Each shard keeps its own.
    if first.matrix is not None:
        from scipy.sparse import vstack

        width = max(table.matrix.shape[1] for table in shards)
        for table in shards:
            table.matrix.resize(len(table), width)
        whole.matrix = vstack([table.matrix for table in shards], format="csr")
    return whole


def _in_order_of(first: RawTable, table: RawTable) -> list[Cells]:
    wanted, found = (list(map(name_key, each.header)) for each in (first, table))
    if found == wanted and table.fixed == first.fixed:
        return table.cells
    columns = dict(zip(found, table.cells, strict=True))
    if sorted(found) != sorted(wanted) or len(columns) < len(found) or table.fixed or first.fixed:
        raise InputError(
            f"{table.name} has the columns {some(table.header)}, "
            f"but {first.name} has {some(first.header)}.",
            fix="Give them the same columns, or read only one of them.",
        )
    return [columns[key] for key in wanted]
