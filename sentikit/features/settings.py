"""The options that say how samples become features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypedDict

from sentikit._support.validation import check_settings
from sentikit.errors import InputError
from sentikit.text.counting import ngram_range
from sentikit.text.tokeniser import Tokeniser

TEXT_OPTIONS = (
    "tokens", "ngrams", "weight", "min_df", "min_count", "stem", "negation", "stop_words",
)  # fmt: skip


class FeatureOptions(TypedDict, total=False):
    """The feature options, as the public functions take them."""

    tokens: str | None
    ngrams: tuple[int, int] | int | str | None
    weight: str | None
    min_df: int | None
    min_count: int | None
    stem: str | None
    negation: bool | None
    stop_words: Iterable[str] | None
    scale: bool | None
    select: str | None
    keep: int | None
    reduce: int | None
    map: str | None
    encoder: str | None


@dataclass(frozen=True)
class FeatureSettings:
    """The feature options, checked, with their defaults filled in."""

    tokens: str = "words"
    ngrams: tuple[int, int] = (1, 1)
    weight: str = "presence"
    min_df: int = 1
    min_count: int | None = None
    stem: str | None = None
    negation: bool = False
    stop_words: tuple[str, ...] = ()
    scale: bool = False
    select: str = "chi2"
    keep: int | None = None
    reduce: int | None = None
    map: str | None = None
    encoder: str | None = None  # In the place of the bag of words.

    @property
    def tokeniser(self) -> Tokeniser:
        """The tokeniser that these settings describe."""
        return Tokeniser(self.tokens, self.stem, self.negation, self.stop_words)


FEATURE_OPTIONS = tuple(option.name for option in fields(FeatureSettings))


def feature_settings(given: Mapping[str, Any]) -> FeatureSettings:
    """Check the options that were `given`, and fill in the rest."""
    options = dict(given)
    check_settings(**options)
    options["ngrams"] = ngram_range(options.get("ngrams", 1))
    options["stop_words"] = _stop_list(options.get("stop_words"))
    if options.get("encoder") is not None:
        options["encoder"] = str(options["encoder"])  # A folder may be given as a Path.
    settings = FeatureSettings(**options)
    _ = settings.tokeniser  # An unknown stemmer is refused now, before any work.
    return settings


def _stop_list(words: Iterable[str] | None) -> tuple[str, ...]:
    if isinstance(words, str | Path | int | float):
        raise InputError(
            f"stop_words cannot be {words!r}.",
            fix="Give a list of words. There is no built-in one, since the usual lists drop 'not'.",
        )
    return tuple(sorted(set(map(str, () if words is None else words))))
