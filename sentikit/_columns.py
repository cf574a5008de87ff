"""What a column of samples holds: the one description that readers, features and models share."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Column:
    """A feature column. Binary and discrete columns are numbers or categories, as typed."""

    name: str
    kind: Literal["text", "number", "category"]
    # For a text that joins several of a table's columns, such as title and body: their names.
    joined: tuple[str, ...] = field(default=(), repr=False)
    # For a text: whether a review's title is read with it, where a table has titles.
    titled: bool = field(default=False, repr=False)

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the table's columns that this one is read from."""
        return self.joined or (self.name,)
