"""Count tokens and types, and fit two laws: Manning, Raghavan and Schütze (2008), section 5.1.

    Zipf:   frequency = k / rank^α                                                      (1)
    Heaps:  types = k · tokens^β                                                        (2)

Each is a straight line on log-log axes, fitted by least squares. In (1) each squared error is
weighted by the word's frequency, or else the many rare words would decide the line.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._support.display import (
    Paragraph,
    ShownAsParagraphs,
    TextTable,
    counted,
    percent,
    shorten,
)
from sentikit._support.types import Floats, Ints
from sentikit.text.tokeniser import Tokeniser

if TYPE_CHECKING:
    from pandas import DataFrame

_ZIPF_RANKS = 10_000
_HEAPS_FROM = 1_024  # In fewer tokens most words are new, and (2) does not yet hold.
_SHOWN = 10


@dataclass(frozen=True)
class PowerLaw:
    """y = k · x^exponent, fitted for x from `first` to `last`."""

    k: float
    exponent: float
    first: int
    last: int

    def __call__(self, x: Ints) -> Floats:
        return np.asarray(self.k * x**self.exponent)


@dataclass(frozen=True, eq=False, repr=False)
class WordCounts(ShownAsParagraphs):
    """The words of some texts, the commonest first, and how their number grows."""

    texts: int
    split_by: str  # The tokeniser's name.
    words: list[str]
    frequencies: Ints
    tokens_read: Ints  # 1, 2, 4 ... and the total.
    types_seen: Ints  # After each of `tokens_read`.

    @property
    def tokens(self) -> int:
        """The number of running words."""
        return int(self.frequencies.sum())

    @property
    def types(self) -> int:
        """The number of distinct words."""
        return len(self.words)

    @property
    def seen_once(self) -> int:
        """The number of words that occur only once."""
        return int((self.frequencies == 1).sum())

    @property
    def zipf(self) -> PowerLaw | None:
        """Frequency against rank, whose exponent is −α. None with fewer than two types."""
        frequencies = self.frequencies[:_ZIPF_RANKS]
        return _fit(np.arange(1, len(frequencies) + 1), frequencies, weights=frequencies)  # (1)

    @property
    def heaps(self) -> PowerLaw | None:
        """Types against tokens, whose exponent is β. None with fewer than two tokens."""
        used = self.tokens_read >= (_HEAPS_FROM if self.tokens >= 4 * _HEAPS_FROM else 1)
        return _fit(self.tokens_read[used], self.types_seen[used], np.ones(used.sum(), int))  # (2)

    def to_dict(self) -> dict[str, Any]:
        """Return the `words` field of `sentikit inspect --words --json`."""
        zipf, heaps = self.zipf, self.heaps
        commonest = zip(self.words[:_SHOWN], self.frequencies.tolist(), strict=False)
        return {
            "texts": self.texts,
            "tokens": self.tokens,
            "types": self.types,
            "seen_once": self.seen_once,
            "commonest": [{"word": word, "count": count} for word, count in commonest],
            "zipf": {"k": zipf and zipf.k, "alpha": zipf and abs(zipf.exponent)},
            "heaps": {"k": heaps and heaps.k, "beta": heaps and heaps.exponent},
        }

    def to_frame(self) -> "DataFrame":
        """Return a row for each word, indexed by its rank."""
        import pandas

        ranks = pandas.RangeIndex(1, self.types + 1, name="rank")
        return pandas.DataFrame({"word": self.words, "count": self.frequencies}, ranks)

    def commonest(self, n: int) -> TextTable:
        """List the first `n` words, each beside the count that Zipf's law predicts."""
        zipf, tokens, rows = self.zipf, self.tokens, []
        for rank, word in enumerate(self.words[:n], 1):
            count = self.frequencies[rank - 1]
            counts = [f"{count:,}", percent(count / tokens)]
            fitted = f"{zipf(np.array(rank)):,.0f}" if zipf else ""
            rows.append([f"{rank:,}", shorten(word, 40), *counts, fitted])
        return TextTable(["Rank", "Word", "Count", "Share", "Zipf's law"], rows, "rlrrr")

    def sizes(self) -> str:
        """Give the numbers of tokens and types in a sentence."""
        return (
            f"{counted(self.tokens, 'token')} and {counted(self.types, 'type')} in "
            f"{counted(self.texts, 'text')}; {counted(self.seen_once, 'type')} seen only once."
        )

    def _paragraphs(self) -> Iterator[Paragraph]:
        lines = [self.sizes()]
        if zipf := self.zipf:
            lines.append(f"Zipf's law: frequency = {zipf.k:,.0f} / rank^{abs(zipf.exponent):.3f}")
        if heaps := self.heaps:
            lines.append(f"Heaps' law: types = {heaps.k:.2f} × tokens^{heaps.exponent:.3f}")
        yield lines
        yield self.commonest(_SHOWN)


def count_words(texts: Sequence[str], split_by: str, jobs: int | None) -> WordCounts:
    """Count the words of `texts`, reading them in order."""
    tokens = Tokeniser(split_by).tokenise(texts, jobs)
    frequencies, read = np.zeros(len(tokens.words), np.int64), 0
    first_seen = np.full(len(tokens.words), np.iinfo(np.int64).max)
    for chunk in tokens.chunks:
        ids = chunk[chunk > 0]  # Word 0 ends each text.
        np.add.at(frequencies, ids, 1)
        np.minimum.at(first_seen, ids, np.arange(read, read + len(ids)))
        read += len(ids)
    order = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
    steps = np.unique(np.minimum(2 ** np.arange(read.bit_length() + 1), read))
    seen = np.searchsorted(np.sort(first_seen), steps)
    words = [tokens.words[word] for word in order.tolist()]
    return WordCounts(len(texts), split_by, words, frequencies[order], steps, seen)


def _fit(x: Ints, y: Ints, weights: Ints) -> PowerLaw | None:
    if len(x) < 2:
        return None
    # NumPy weights each error before squaring it.
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1, w=np.sqrt(weights))
    return PowerLaw(float(np.exp(intercept)), float(slope), int(x[0]), int(x[-1]))
