"""Make a RawTable of the rows of a delimited file or a sheet, without its totals and footnotes."""

import math
import re
from array import array
from collections.abc import Iterable
from itertools import chain, compress, dropwhile, islice

from sentikit._support.display import counted
from sentikit.data.cells import Cells, as_number
from sentikit.data.formats.headers import Row, filled_cells, find_start, read_subheaders
from sentikit.data.guards import check_cells
from sentikit.data.names import name_key
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable, numbered_header
from sentikit.errors import InputError, some

_ROWS_TO_JUDGE = 200
FOOTER_ROWS = 10  # The most filled rows that a footer may have.
_LETTER = re.compile(r"[^\W\d_]")
_COUNTED = r"(?:reviews?|rows?|records?|responses?|comments?|ratings?|results?|items?|entries)"
_CAPTION = re.compile(
    r"(?:(?:grand|sub|overall)[ -]?)?"
    r"(?:totals?|sum|count|average|avg|mean|overall|gesamt\w*|summe|totale|totaal|moyenne|合计|合計)"
    rf"(?: (?:number of |of )?(?:{_COUNTED}|scores?|stars|count))?"
)
_SUM = re.compile(r"(?:grand |sub)?totals?:?$|sum:?$|count:?$", re.IGNORECASE)
_FIGURE = re.compile(rf"(?:n ?= ?)?[$£€]?(-?[\d.,]+) ?(%|/ ?\d+|stars?|{_COUNTED})?")
_SOURCE = re.compile(
    r"(?:(?:data )?(?:sources?|quelle|fuente|fonte|bron) ?:|©|copyright (?:©|\(c\)|\d{4})"
    r"|(?:report |data )?(?:exported|generated|extracted) (?:on|at|by|from)\b.*\d{4}"
    r"|page \d+ of \d+$|end of report$|(?:applied filters|filters applied) ?:)"
)
_NOTE = re.compile(
    r"(?:\*|(?:notes?|base|n\.?b\.?) ?:|confidential\b|(?:data )?as of\b|last updated\b"
    r"|(?:report |data )?(?:exported|generated|downloaded|prepared|printed)\b)"
)


def read_grid(rows: Iterable[Row], name: str, format: Format, reading: Reading) -> RawTable:
    """Make a table of `rows`, which may hold a title, a header and blank rows."""
    rows = dropwhile(lambda row: not filled_cells(row[1]), rows)
    head = list(islice(rows, _ROWS_TO_JUDGE))
    if not head:
        raise InputError(f"{name} is empty.", fix="Check that it was saved in full.")
    check_cells(1, max(len(cells) for _, cells in head), name)
    start, named = find_start([cells for _, cells in head], reading)
    first = head[start][1]
    header = [cell.strip() for cell in first] if named else numbered_header(len(first))
    table = RawTable(name, format, header, [], named=named)

    above = [" ".join(filled_cells(cells))[:60] for _, cells in head[:start]]
    if above := list(filter(None, above)):
        table.notes.append(f"Skipped above the table in {name}: {some(above, 3)}.")
    if named:
        table.header_number, start = head[start][0], start + 1
        start += read_subheaders(table, head[start:])
    else:
        table.notes.append(no_header_note(name))
    _add_rows(table, chain(head[start:], rows), first if named else None, reading.predicting)
    return table


def no_header_note(name: str) -> str:
    """Return the note for a table whose first row is read as data."""
    return f"{name} seems to have no header, so its first row is data."


def _add_rows(
    table: RawTable, rows: Iterable[Row], header: list[str] | None, predicting: bool
) -> None:
    """Give `table` the cells of `rows`, without blank rows, repeated headers or a footer."""
    unit = table.format.unit
    width, lines, repeats, spacing = len(table.header), array("q"), [], []
    flat: list[str] = []  # One list, since a million small ones slow the garbage collector.
    blank: dict[int, bool] = {}  # The rows with nothing in them, and whether they had cells.
    ragged: dict[int, InputError] = {}  # By row. A footer may have any number of fields.
    for line, cells in rows:
        if len(cells) != width or not cells[0].strip() or cells == header:
            if cells == header and width > 1:
                repeats.append(line)
                continue
            if not filled_cells(cells):
                if width > 1 and len(cells) < width:
                    spacing.append(line)
                    continue
                blank[len(lines)], cells = len(cells) >= width, [""] * width
            if filled_cells(cells[width:]) or filled_cells(table.header[len(cells) :]):
                ragged[len(lines)] = _wrong_width(len(cells), table, f"{table.name}, {unit} {line}")
                if len(ragged) > FOOTER_ROWS:
                    raise ragged[min(ragged)]
            cells = cells[:width] + [""] * (width - len(cells))
        flat += cells
        lines.append(line)
    table.cells = [flat[column::width] for column in range(width)]
    table.numbers = lines
    if repeats:
        table.notes.append(f"Skipped the header again in {table.name}: {unit} {some(repeats, 5)}.")
    drop_footer(table)
    if ragged and min(ragged) < len(table):
        raise ragged[min(ragged)]
    _drop_blank_rows(table, blank, spacing, predicting)


def _drop_blank_rows(
    table: RawTable, blank: dict[int, bool], spacing: list[int], predicting: bool
) -> None:
    """Remove `blank` rows at the end, and inner ones unless other rows have blank cells too.

    `spacing` are the empty lines that were skipped already.
    """
    lines, end = table.numbers or (), len(table)
    alone = predicting and len(table.header) == 1  # Here a last empty text is written as "".
    while end - 1 in blank and not (alone and blank[end - 1]):
        end -= 1
    if blank:
        inner = [row for row in blank if row < end]
        gaps = predicting or any(len(inner) < cells[:end].count("") < end for cells in table.cells)
        spacing = spacing + ([] if gaps else [lines[row] for row in inner])
        kept = [gaps or row not in blank for row in range(end)]
        table.cells = [list(compress(cells, kept)) for cells in table.cells]
        table.numbers = lines = array("q", compress(lines, kept))
    if inside := sorted(line for line in spacing if lines and line < lines[-1]):
        where = f"{table.format.unit} {some(inside, 5)}"
        table.notes.append(f"Skipped blank rows in {table.name}: {where}.")


def _wrong_width(fields: int, table: RawTable, where: str) -> InputError:
    return InputError(
        f"{where} has {counted(fields, 'field')}, "
        f"but the {'header' if table.named else 'first row'} has {len(table.header)}.",
        fix="Put quotes around any text that holds the separator or a line break. "
        "For another separator use --delimiter, and for one text a line, --lines.",
    )


def drop_footer(table: RawTable) -> None:
    """Remove the totals and notes below the data, with a note on each."""
    if len(table) < 3 or table.numbers is None:
        return
    letters = [len(_LETTER.findall("".join(set(c[:_ROWS_TO_JUDGE])))) for c in table.cells]
    text = letters.index(max(letters))  # The column that is likeliest to hold the reviews.
    filled = (row for row in range(len(table) - 1, 1, -1) if _filled(table, row))
    end = len(table)
    for row in islice(filled, FOOTER_ROWS):
        if table.named and _is_totals(table, row, text):
            table.notes.append(f"Skipped the row of totals in {table.where(row)}.")
        elif _is_note(table, row, text):
            table.notes.append(f"Skipped a note below the table in {table.where(row)}.")
        else:
            break
        end = row
    if end < len(table):
        table.cells = [cells[:end] for cells in table.cells]
        table.numbers = table.numbers[:end]


def _filled(table: RawTable, row: int) -> dict[int, str]:
    """Return the filled cells of a row in lower case, by column."""
    cells = (name_key(cells[row][:200]) for cells in table.cells)
    return {column: cell for column, cell in enumerate(cells) if cell}


def _is_note(table: RawTable, row: int, text: int) -> bool:
    """Whether a row is a footnote. A review may start with "Note:" too."""
    cells = _filled(table, row)
    column, first = next(iter(cells.items()))
    alone = len(cells) == 1 or (len(cells) == 2 and first.endswith(":"))
    if _SOURCE.match(first) and not _SOURCE.match(name_key(table.cells[column][0][:200])):
        return alone or (column != text and _is_longer_than_column(table.cells[column], row))
    numbers, breaks = table.numbers or [], sum(c[row - 1].count("\n") for c in table.cells)
    after_gap = numbers[row] > numbers[row - 1] + breaks + 1 or not _filled(table, row - 1)
    if _NOTE.match(first):
        return alone and (column != text or after_gap)
    return (
        alone and column != text and after_gap and _is_longer_than_column(table.cells[column], row)
    )


def _is_longer_than_column(cells: Cells, row: int) -> bool:
    """Whether a cell has more words than those at the top of its column."""
    above = cells[: min(row // 2, _ROWS_TO_JUDGE)]
    return len(cells[row].split()) > max(len(cell.split()) for cell in above)


def _is_totals(table: RawTable, row: int, text: int) -> bool:
    """Whether a row holds a caption such as "Total", and otherwise only figures."""
    captions, figures = [], []
    for column, cell in _filled(table, row).items():
        caption = _CAPTION.match(cell)
        rest = cell[caption.end() if caption else 0 :].strip(" :=()")
        if caption and table.cells[column][row] not in table.cells[column][:row]:
            captions.append(column)
        if figure := _FIGURE.fullmatch(rest):
            figures.append((column, figure))
        elif rest and not (rest in ("-", "n/a") and column != text):
            return False
    if captions != [text]:
        return bool(captions)
    # Among the texts, "Average" may be a review. So a figure must total the rows above.
    return any(_is_total_of_column(table, row, text, column, figure) for column, figure in figures)


def _is_total_of_column(
    table: RawTable, row: int, text: int, column: int, figure: re.Match[str]
) -> bool:
    """Whether a figure is the number of rows, or the sum or the mean of its column."""
    if re.fullmatch(_COUNTED, figure[2] or ""):
        return True
    captions = table.cells[text]
    rows = [at for at in range(row) if at < row - 2 or not _SUM.match(captions[at])]
    above = [n for each in rows if (n := as_number(table.cells[column][each])) is not None]
    if not (value := as_number(figure[1])) or (value in above and "." not in figure[1]):
        return False
    if not above:
        return value == sum(bool(table.cells[column][each].strip()) for each in rows)
    if above[-1] + 1 == value and len(set(above)) == len(above):  # The next row number.
        return False
    mean = sum(above) / len(above)  # It is often rounded.
    return math.isclose(value, sum(above), rel_tol=1e-3) or math.isclose(value, mean, rel_tol=0.015)
