"""What a page is made of. Text is plain: whatever writes a block out escapes it, once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias, TypeVar

from sentikit._support.display import TextTable
from sentikit.pages.panels import Panels

T = TypeVar("T")


@dataclass(frozen=True)
class Heading:
    """A section's heading, or with `level` 3 a subsection's. Level 1 is the page's title."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    """A paragraph, which may open with a `lead` in bold."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Markdown:
    """What the page's author wrote. Unlike other blocks, its markup is kept."""

    source: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Quote:
    """A user's text, with where it comes from."""

    text: str
    source: str = ""


@dataclass(frozen=True)
class Formula:
    """A formula on a line of its own. LaTeX is not escaped, so it must hold no user's text."""

    latex: str


@dataclass(frozen=True)
class Command:
    line: str


@dataclass(frozen=True)
class Table:
    """A numbered table. The page has its first `shown` rows, and tables/`name`.csv has all."""

    name: str
    caption: str
    cells: TextTable
    shown: int = 40


@dataclass(frozen=True)
class Figure:
    """A numbered figure, in figures/`name`.png. `alt` describes it to one who cannot see it."""

    name: str
    caption: str
    alt: str
    panels: Panels


Block: TypeAlias = Heading | Text | Markdown | Bullets | Quote | Formula | Command | Table | Figure
Blocks: TypeAlias = Iterator[Block]


def table(header: Sequence[str], rows: Sequence[Sequence[str]], words: int = 1) -> TextTable:
    """Return cells whose first `words` columns hold words, and the others numbers."""
    return TextTable(header, rows, "l" * words + "r" * (len(header) - words))


def records(rows: Sequence[Mapping[str, str]], words: int = 1) -> TextTable:
    """Return the `table` of rows that name their cells."""
    return table(list(rows[0]), [list(row.values()) for row in rows], words)


def turned(cells: TextTable, corner: str) -> TextTable:
    """Swap the rows and the columns of a table of numbers that is too wide for the page."""
    header, *rows = zip([corner, *cells.header[1:]], *cells.rows, strict=True)
    return table(header, rows)


def in_turn(items: Iterable[T], kind: Callable[[T], Hashable]) -> list[T]:
    """Take one item of each kind, then another, so that a list that is cut short has every kind.

    >>> in_turn(["a1", "a2", "a3", "b1", "b2"], lambda item: item[0])
    ['a1', 'b1', 'a2', 'b2', 'a3']
    """
    places: defaultdict[Hashable, Iterator[int]] = defaultdict(count)
    return sorted(items, key=lambda item: next(places[kind(item)]))


def numbered(blocks: Iterable[Block]) -> Iterator[tuple[Block, int]]:
    """Give each block its number among those of its kind."""
    seen: Counter[type] = Counter()
    for block in blocks:
        seen[type(block)] += 1
        yield block, seen[type(block)]
