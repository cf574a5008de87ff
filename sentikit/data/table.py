"""What every reader returns: columns of cells, before any is taken for a text or a label."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from sentikit import limits
from sentikit._types import Matrix
from sentikit.data.cells import Cells, NumberCells
from sentikit.data.names import name_key
from sentikit.errors import InputError, some


@dataclass
class RawTable:
    """Columns of cells, and whatever the format itself says about them."""

    name: str
    layout: str
    header: list[str]
    cells: list[Cells]  # One sequence a column.
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    notes: list[str] = field(default_factory=list)
    named: bool = True  # Whether the header is the file's own.
    fixed: bool = False  # Whether the columns are just "text" or `matrix`, then "label".
    separator: str = ""  # Of a delimited table, if it is one of the usual ones.
    matrix: Matrix = None  # Features that came as numbers and nothing else.
    ids: list[str] | None = None
    label: int | None = None  # The column that the format marks as the label.
    kinds: dict[str, str] = field(default_factory=dict)  # Those that the format declares.
    index: Any = None  # That of a pandas object.

    def __len__(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    def where(self, row: int) -> str:
        """Name a row for a message, as in "reviews.csv, line 7"."""
        return f"{self.name}, {self.place(row)}"

    def places(self, rows: Sequence[int]) -> str:
        """Name the first few of `rows` for a note."""
        return ", ".join(map(self.place, rows[:5])) + " and more" * (len(rows) > 5)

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
        suspect = limits.DOCUMENT_BYTES // 4  # A character takes at most four bytes.
        for cells in self.cells:
            if not isinstance(cells, NumberCells) and max(map(len, cells), default=0) > suspect:
                for row, cell in enumerate(cells):
                    limits.check_document(len(cell.encode(errors="replace")), self.where(row))


@dataclass(frozen=True)
class Later:
    """Unlabelled rows that are counted now and read when needed."""

    count: int
    read: Callable[[], RawTable]


@dataclass
class Parts:
    """All that one source holds. Notes on the whole go with `train`."""

    train: RawTable
    test: RawTable | None = None
    unlabelled: list[Later] = field(default_factory=list)
    citation: str = ""


def by_line(lines: Sequence[int], unit: str = "line") -> Callable[[int], str]:
    """Return the `place` of a table whose rows start on `lines`."""
    return lambda row: f"{unit} {lines[row]}"


def numbered_header(width: int) -> list[str]:
    """Name the columns of a table that has no header."""
    return [f"column {position + 1}" for position in range(width)]


def text_table(name: str, layout: str, texts: Cells, labels: Cells | None = None) -> RawTable:
    """Make the table of a format that holds only texts and their labels."""
    cells = [texts, [""] * len(texts) if labels is None else labels]
    return RawTable(name, layout, ["text", "label"], cells, fixed=True)


def matrix_table(name: str, layout: str, matrix: Matrix, labels: Cells | None = None) -> RawTable:
    """Make the table of a format that holds only numbers and their labels."""
    cells = [[""] * matrix.shape[0] if labels is None else labels]
    return RawTable(name, layout, ["label"], cells, fixed=True, matrix=matrix)


def stack(tables: Sequence[RawTable], name: str) -> RawTable:
    """Join shards end to end, matching their columns by name."""
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    tables = [table for table in tables if len(table)] or tables[:1]
    first = tables[0]
    if len(tables) == 1:
        first.notes = notes
        return first
    starts = [0, *accumulate(map(len, tables))]

    def place(row: int) -> str:
        shard = bisect_right(starts, row) - 1
        return tables[shard].where(row - starts[shard]).removeprefix(name).lstrip("/, ")

    aligned = [_in_order_of(first, table) for table in tables]
    cells: list[Cells] = [
        list(chain.from_iterable(shards)) for shards in zip(*aligned, strict=True)
    ]
    layout = f"{len(tables):,} shards of {first.layout}"
    whole = RawTable(name, layout, first.header, cells, place, notes, first.named, first.fixed)
    whole.label, whole.kinds = first.label, first.kinds
    if first.matrix is not None:
        from scipy.sparse import vstack

        width = max(table.matrix.shape[1] for table in tables)
        for table in tables:
            table.matrix.resize(len(table), width)
        whole.matrix = vstack([table.matrix for table in tables], format="csr")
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
            fix="Name one file, or keep only shards of one table in the folder.",
        )
    return [columns[key] for key in wanted]
