"""What a section is made of. All text is plain, and is escaped once, by whatever writes it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from sentikit._io.tables import TextTable
from sentikit.report.sheet import Sheet


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Text:
    """A paragraph, which may open with a `lead` in bold."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Command:
    line: str


@dataclass(frozen=True)
class Listing:
    """A numbered table. The page has its first `shown` rows, and tables/`name`.csv has all."""

    name: str
    caption: str
    table: TextTable
    shown: int = 40


@dataclass(frozen=True)
class Chart:
    """A numbered figure, in figures/`name`.png."""

    name: str
    caption: str
    sheet: Sheet


Block: TypeAlias = Heading | Text | Bullets | Command | Listing | Chart
Blocks: TypeAlias = Iterator[Block]


def table(header: Sequence[str], rows: Sequence[Sequence[str]], words: int = 1) -> TextTable:
    """Return a table whose first `words` columns hold words, and the others numbers."""
    return TextTable(header, rows, "l" * words + "r" * (len(header) - words))


def counted(number: int, noun: str) -> str:
    """Word a count.

    >>> counted(1, "pair"), counted(2000, "instance")
    ('1 pair', '2,000 instances')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """Word the first few `names`.

    >>> listed("abc"), listed("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
