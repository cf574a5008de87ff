"""What a column looks like, judged by its name and a sample of its cells."""

import re
from dataclasses import dataclass

from sentikit import limits
from sentikit.data.cells import Cells, as_number, mostly_numbers, sample_cells
from sentikit.data.dates import mostly_dates
from sentikit.data.labels import is_list, label_key
from sentikit.data.names import is_id_name, words

# A run of letters, or about a word's worth of a script that is written without spaces.
_WORD = re.compile(r"[\u0e00-\u0eff]{1,4}|[\u3040-\u9fff]{1,2}|[^\W\d_][^\s\u3040-\u9fff]*")
_MOST_NUMBERED_CLASSES = 50
_ROWS_TO_JUDGE_COUNTER = 5


@dataclass(frozen=True)
class Profile:
    """The facts about a column from which its role is guessed."""

    position: int
    name: str
    filled: int
    distinct: int
    numeric: bool
    whole: bool  # Whether all its numbers are whole.
    length: float  # The mean number of words in a cell.
    counter: bool  # Whether it numbers the rows.
    dates: bool
    lists: bool
    constant: bool  # Whether it has several filled cells, all with the same value.

    @property
    def varied(self) -> bool:
        """Whether most of its cells differ."""
        return 2 * self.distinct > self.filled

    @property
    def is_id(self) -> bool:
        """Whether it only identifies the rows."""
        unnamed = self.position == 0 and not self.name and self.distinct == self.filled
        return is_id_name(self.name) or self.counter or (unnamed and self.length < 3)

    @property
    def is_prose(self) -> bool:
        """Whether its cells read like texts, not like names of classes."""
        named = words(self.name)[-1:] == ["name"]
        other = self.numeric or self.dates or self.lists or named
        return not other and self.length >= (1.5 if self.varied else 4)

    @property
    def could_be_feature(self) -> bool:
        """Whether it holds numbers or categories, not names that differ from row to row."""
        names = self.varied and self.filled >= limits.ROWS_TO_JUDGE_LABELS and not self.numeric
        return self.filled > 0 and not names

    @property
    def could_be_label(self) -> bool:
        """Whether its cells fall into a few classes."""
        if self.dates or self.lists:
            return False
        if self.numeric and not (self.whole and self.distinct <= _MOST_NUMBERED_CLASSES):
            return False
        if self.filled >= limits.ROWS_TO_JUDGE_LABELS:
            return not self.varied
        return self.distinct < self.filled or 0 < self.filled <= 3


def profile(position: int, name: str, cells: Cells) -> Profile:
    """Describe one column."""
    values = sample_cells(cells)
    distinct = list(dict.fromkeys(value[:200] for value in values))
    numeric = mostly_numbers(values[:: max(1, len(values) // 100)])
    numbers = [as_number(value) for value in distinct] if numeric else []
    starts = [value[:1000] for value in values[:: max(1, len(values) // 200)]]
    constant = len(distinct) == 1 < len(values) and len({c.strip() for c in set(cells)} - {""}) == 1
    return Profile(
        position,
        name,
        filled=len(values),
        distinct=len(set(numbers) if numeric else set(map(label_key, distinct))),
        numeric=numeric,
        whole=all(number is None or number.is_integer() for number in numbers),
        length=0 if numeric else sum(len(_WORD.findall(s)) for s in starts) / max(1, len(starts)),
        counter=numeric and len(distinct) == len(values) and _is_row_number(cells),
        dates=not numeric and mostly_dates(starts[:40]),
        lists=2 * sum(map(is_list, values[:40])) > len(values[:40]),
        constant=constant,
    )


def _is_row_number(cells: Cells) -> bool:
    if any(re.search(r"[.,]\d{3}", cell) for cell in cells[:2]):  # 1,000 and 2,000.
        return False
    offsets = {
        number - row
        for row, number in enumerate(map(as_number, cells[:1000]))
        if number is not None
    }
    return len(cells) >= _ROWS_TO_JUDGE_COUNTER and offsets in ({0}, {1})
