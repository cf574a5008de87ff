"""What a column of samples holds: the one description that readers, features and models share."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Column:
    """A feature column. Binary and discrete columns are numbers or categories, as typed."""

    name: str
    kind: Literal["text", "number", "category"]
