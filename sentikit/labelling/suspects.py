"""What an audit of labels finds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sentikit._support.display import ShownAsTable, TextTable, percent, shorten
from sentikit._support.types import Block, Shares

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_SHOWN, _CHARACTERS_SHOWN = 20, 160


@dataclass(frozen=True)
class Suspect:
    """A label that the model disagrees with."""

    id: str
    given: str | tuple[str, ...]
    suggested: str | tuple[str, ...]
    confidence: float  # That the given label is wrong.
    text: str  # For other data than text, the first features.


@dataclass(frozen=True, eq=False, repr=False)
class Audit(ShownAsTable):
    """The labels that are most likely to be wrong, most suspect first."""

    suspects: tuple[Suspect, ...]
    instances: int  # How many were checked.
    disagreements: int  # How many suspects there are in all.
    index: Any = None  # The suspects' entries in the index of a DataFrame.
    top: int | None = None  # How many were asked for.

    def __len__(self) -> int:
        return len(self.suspects)

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `sentikit audit --json`."""
        suspects = [
            {name: list(v) if isinstance(v, tuple) else v for name, v in vars(suspect).items()}
            for suspect in self.suspects
        ]
        return {
            "instances": self.instances,
            "disagreements": self.disagreements,
            "suspects": suspects,
        }

    def to_frame(self) -> "DataFrame":
        """Return a row for each suspect, under the index that it came with."""
        import pandas

        columns = {name: list(values) for name, values in self._columns().items()}
        return pandas.DataFrame(columns, index=self.index)

    def _columns(self) -> Block:
        names = ("id", "given", "suggested", "confidence", "text")
        block = {name: [getattr(suspect, name) for suspect in self.suspects] for name in names}
        return block | {"confidence": Shares(block["confidence"])}

    def _table(self) -> TextTable:
        def named(label: str | tuple[str, ...]) -> str:
            return label if isinstance(label, str) else ", ".join(label) or "(none)"

        rows = [
            [s.id, named(s.given), named(s.suggested), percent(s.confidence),
             shorten(s.text, _CHARACTERS_SHOWN)]
            for s in self.suspects[: self.top or _ROWS_SHOWN]
        ]  # fmt: skip
        if len(self) > len(rows):
            rows.append(["", "", "", "", f"and {len(self) - len(rows):,} more"])
        return TextTable(["Id", "Given", "Suggested", "Confidence", "Instance"], rows, "lllrl")
