"""What the layouts hand to the schema: the tables of one source."""

from dataclasses import dataclass, field

from sentikit.data.dataset import Unlabelled
from sentikit.data.table import RawTable


@dataclass
class Parts:
    """A source's training, test, dev and unlabelled parts. Notes on the whole go with `train`."""

    train: RawTable
    test: RawTable | None = None
    unlabelled: list[RawTable | Unlabelled] = field(default_factory=list)
    layout: str = ""  # In words, for users. By default, the format of `train`.
    citation: str = ""
    dev: RawTable | None = None
    corpus: str = ""  # Its name in the catalogue, if it is recognised.

    def __post_init__(self) -> None:
        self.layout = self.layout or self.train.description
