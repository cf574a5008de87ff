"""A model's name with its settings and feature options: what to fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from sentikit._support.types import Transformer
from sentikit._support.validation import check_settings, parse_value
from sentikit.data.decoding import read_stop_words
from sentikit.errors import InputError
from sentikit.features.settings import FEATURE_OPTIONS


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """`settings` and `options` hold only what was asked for. A learner knows the defaults."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # The model's own.
    options: Mapping[str, Any] = field(default_factory=dict)  # For the features.
    transformer: Transformer | None = None  # A user's own features.
    labelled: int | None = None
    seed: int = 0
    metric: str = "accuracy"  # What any choice between candidates aims at.
    start_from: object = None  # A trained model, its file or its name.
    calibration: bool = True  # This and the next apply only to a model that is to be saved.
    precision: Mapping[Any, float] | None = None  # One label, and the precision that it needs.

    def where(self, **changes: Any) -> "ModelSpec":
        """Return a copy with other settings or feature options."""
        check_settings(labelled=(labelled := changes.pop("labelled", self.labelled)))
        start = changes.pop("start_from", self.start_from)
        options = {name: changes.pop(name) for name in FEATURE_OPTIONS if name in changes}
        settings, options = {**self.settings, **changes}, {**self.options, **options}
        return replace(
            self, settings=settings, options=options, labelled=labelled, start_from=start
        )


def parse_model(typed: str) -> tuple[str, dict[str, Any]]:
    """Split a model as it is typed into its name and its settings.

    >>> parse_model("svm:kernel=rbf, C=10")
    ('svm', {'kernel': 'rbf', 'C': 10})
    """
    model, _, listed = typed.partition(":")
    settings: dict[str, Any] = {}
    for pair in filter(str.strip, listed.split(",")):
        name, equals, value = pair.partition("=")
        name = name.strip().replace("-", "_")
        if not equals and model.strip() == "lexicon":
            raise InputError(
                f"Cannot read {pair!r} in the model {typed!r}.",
                fix=f"To name the word list, write lexicon:file={pair.strip()}.",
            )
        if not equals or name in settings:
            raise InputError(
                f"Cannot read {pair!r} in the model {typed!r}.",
                fix="Give each setting once, as in svm:kernel=rbf,C=10. For several values, "
                "use --vary.",
            )
        settings[name] = parse_setting(name, value)
    return model.strip(), settings


def parse_setting(name: str, typed: str) -> Any:
    """Read the value of the setting `name`. A stop list is typed as its file's name."""
    value = parse_value(typed)
    if name == "stop_words" and value is not None:
        return read_stop_words(Path(typed.strip()))
    return value


def grid(values: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Return every combination.

    >>> grid({"keep": [10, 100], "select": ["mi"]})
    [{'keep': 10, 'select': 'mi'}, {'keep': 100, 'select': 'mi'}]
    """
    return [dict(zip(values, cell, strict=True)) for cell in product(*values.values())]


def plain(value: Any) -> Any:
    """Return `value` as JSON can hold it."""
    if isinstance(value, type):
        return value.__name__
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)
    if isinstance(value, Path):
        return str(value)
    return value if value is None or isinstance(value, str | int) else type(value).__name__


def worded(settings: Mapping[str, Any]) -> str:
    """Write settings as they would be typed.

    >>> worded({"ngrams": (1, 2), "negation": True, "stem": None, "C": 0.1})
    'ngrams=1-2,negation=true,stem=none,C=0.1'
    """

    def word(name: str, value: Any) -> str:
        if isinstance(value, list | tuple) and name in ("ngrams", "stop_words"):
            return "-".join(map(str, value)) if name == "ngrams" else f"{len(value)} words"
        return str(value).lower() if value is None or isinstance(value, bool) else str(value)

    return ",".join(f"{name}={word(name, value)}" for name, value in settings.items())
