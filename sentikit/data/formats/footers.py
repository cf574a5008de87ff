"""Find the rows at the foot of a table that are not data: totals, and notes such as its source."""

import math
import re
from itertools import islice

from sentikit.data.cells import Cells
from sentikit.data.names import name_key
from sentikit.data.numbers import as_number
from sentikit.data.table import RawTable

FOOTER_ROWS = 10  # The most filled rows that a footer may have.
_ROWS_TO_JUDGE = 200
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
    """Whether a row is a remark on the table. A review may start with "Note:" too."""
    cells = _filled(table, row)
    column, first = next(iter(cells.items()))
    alone = len(cells) == 1 or (len(cells) == 2 and first.endswith(":"))
    if _SOURCE.match(first) and not _SOURCE.match(name_key(table.cells[column][0][:200])):
        return alone or (column != text and _is_unlike_column(table.cells[column], row))
    numbers, breaks = table.numbers or [], sum(c[row - 1].count("\n") for c in table.cells)
    after_gap = numbers[row] > numbers[row - 1] + breaks + 1 or not _filled(table, row - 1)
    if _NOTE.match(first):
        return alone and (column != text or after_gap)
    return alone and column != text and after_gap and _is_unlike_column(table.cells[column], row)


def _is_unlike_column(cells: Cells, row: int) -> bool:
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
    # In the column of texts, "Average" may be a review. So a figure must sum up the rows above.
    return any(_sums_up(table, row, text, column, figure) for column, figure in figures)


def _sums_up(table: RawTable, row: int, text: int, column: int, figure: re.Match[str]) -> bool:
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
