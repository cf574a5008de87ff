"""A description of a dataset that does not hold its samples."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sentikit._support.types import Column
from sentikit.data.labels import in_class_order
from sentikit.errors import InputError, some


@dataclass(frozen=True)
class DataSummary:
    """The size and shape of some data. It also describes data on a Dask cluster."""

    name: str
    layout: str = ""
    columns: tuple[Column, ...] = (Column("text", "text"),)
    classes: Mapping[str, int] = field(default_factory=dict)  # Sizes, in the training part.
    test_classes: Mapping[str, int] = field(default_factory=dict)
    n_train: int = 0
    n_test: int = 0
    n_dev: int = 0
    n_unlabelled: int = 0
    multilabel: bool = False
    sparse: bool = False
    has_negative_values: bool = False
    image_shape: tuple[int, int] | None = None
    citation: str = ""
    notes: tuple[str, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)  # As in a Dataset.
    fingerprint: Callable[[], str] | None = None  # Computes a SHA-256 of the samples and labels.
    test_fingerprint: Callable[[], str] | None = None  # Of the test part, if any; else of all.
    test_name: str = ""  # The file or folder of the test part.

    @property
    def kind(self) -> str:
        """One of "text", "numeric" and "mixed"."""
        return kind_of(self.columns)

    @property
    def has_text(self) -> bool:
        """Whether any column is a text."""
        return any(column.kind == "text" for column in self.columns)

    def require_classes(self) -> None:
        """Refuse data from which no classifier can be learned."""
        if not self.classes:
            raise InputError(
                f"{self.name} has no labelled instances.",
                fix="Name the labels with --label-column or --label-file, or try "
                "`sentikit cluster`.",
            )
        if not all(isinstance(label, str) for label in self.classes):
            raise InputError(
                f"A Dataset's labels must be strings, but {self.name} has {some(self.classes)}.",
                fix="Make it with `sentikit.load(samples, labels)`.",
            )
        if len(self.classes) == 1:
            raise InputError(
                f"The only class in {self.name} is {some(self.classes)}.",
                fix="A classifier needs examples of at least two classes.",
            )

    def to_dict(self) -> dict[str, Any]:
        """Describe the data as `sentikit inspect --json` does. Counts include the test part."""
        sizes = Counter(self.classes) + Counter(self.test_classes)
        return {
            "name": self.name,
            "layout": self.layout,
            "kind": self.kind,
            "instances": self.n_train + self.n_test,
            "test_instances": self.n_test,
            "dev_instances": self.n_dev,
            "classes": {label: sizes[label] for label in in_class_order(sizes)},
            "multilabel": self.multilabel,
            "unlabelled": self.n_unlabelled,
            "features": len(self.columns),
            "notes": list(self.notes),
        }


def kind_of(columns: Sequence[Column]) -> str:
    """Return "text" for one text, "numeric" for only numbers, and otherwise "mixed"."""
    kinds = [column.kind for column in columns]
    if kinds == ["text"]:
        return "text"
    return "numeric" if set(kinds) == {"number"} else "mixed"
