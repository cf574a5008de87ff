"""Read a review's title together with its body, as the built-in models do."""

from collections.abc import Sequence

from sentikit.data.cells import sample_cells
from sentikit.data.names import TEXT, TITLE, words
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


def without_repeated_title(cells: Sequence[str]) -> Sequence[str]:
    """Drop the first of a row's `cells` if the second starts with it.

    >>> without_repeated_title(["Slow to pay and…", "Slow to pay and rude"])
    ['Slow to pay and rude']
    """
    title = "".join(cells[0].rstrip(".… ").casefold().split())
    start = "".join(cells[1][: 2 * len(cells[0])].casefold().split())
    return cells[1:] if start.startswith(title) else cells
