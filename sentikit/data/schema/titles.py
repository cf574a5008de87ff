"""Read a review's title together with its body, as the built-in models do."""

from collections.abc import Sequence
from itertools import filterfalse

from sentikit.data.cells import sample_cells
from sentikit.data.names import TEXT, TITLE, words
from sentikit.data.non_answers import is_no_answer, is_placeholder
from sentikit.data.schema.profiles import Profile
from sentikit.data.table import RawTable

# Beside a word for a title. "Product title" and "job title" are not a review's.
_OF_A_REVIEW = TEXT | {"of", "the", "your", "customer", "user"}


def find_title(table: RawTable, columns: Sequence[Profile]) -> int | None:
    """Return the position among `columns` of the reviews' titles, if there are any."""
    titles = [
        column
        for column in columns
        if column.filled
        and not (column.numeric or column.dates or column.lists or column.constant)
        and TITLE.intersection(words(column.name))
        and set(words(column.name)) <= TITLE | _OF_A_REVIEW
    ]
    plainly = [column for column in titles if TEXT.intersection(words(column.name))]
    titles = plainly or [column for column in titles if not _holds_names(table, column)]
    return titles[0].position if titles else None


def _holds_names(table: RawTable, column: Profile) -> bool:
    """Whether a column named "title" holds films, products or "Mr": values repeat, in capitals."""
    cells = sample_cells(table.cells[column.position])
    prose = sum(any(len(word) > 3 and word.islower() for word in cell.split()) for cell in cells)
    return not column.varied and 10 * prose < len(cells)


def with_title(cells: Sequence[str]) -> str:
    """Join a title and the cells after it. A title that only repeats their start counts once.

    >>> with_title(["Slow to pay and…", "Slow to pay and rude"]), with_title(["", "N/A"])
    ('Slow to pay and rude', 'N/A')
    """
    title = "".join(cells[0].rstrip(".… ").casefold().split())
    start = "".join(cells[1][: 2 * len(cells[0])].casefold().split())
    said = filterfalse(is_placeholder, cells[1:] if start.startswith(title) else cells)
    # A non-answer stays if there is nothing else, so that the row is not called blank.
    return "\n".join(said) or max(filter(is_no_answer, cells), key=len, default="")
