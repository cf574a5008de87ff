"""Texts to a bag of words, over a vocabulary that is learned from the training part alone."""

from dataclasses import dataclass

import numpy as np

from sentikit import _sparse
from sentikit._compiled import compiled
from sentikit._types import Floats, Ints, Matrix
from sentikit.errors import InputError
from sentikit.features.corpus import Rows
from sentikit.features.settings import FeatureSettings
from sentikit.text.tokeniser import Tokeniser
from sentikit.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Terms:
    """Encodes a text as the weights of its terms. Terms outside the vocabulary are dropped.

    presence = 1;  count = tf;  tfidf = (1 + ln tf) · idf, with each row scaled to unit length.
    """

    tokeniser: Tokeniser
    ngrams: tuple[int, int]
    vocabulary: Vocabulary
    weight: str
    idf: Floats | None = None
    column: int | None = None  # Where the text stands, in mixed samples.

    @property
    def width(self) -> int:
        """The number of columns that `encode` gives."""
        return len(self.vocabulary)

    def names(self, columns: Ints) -> list[str]:
        """Name `columns` of the matrix."""
        names = self.vocabulary.names(columns)
        return [name.replace(" ", "") for name in names] if self.by_letter else names

    @property
    def by_letter(self) -> bool:
        """Whether the terms are runs of characters, with ␣ for a space."""
        return self.tokeniser.tokens == "characters"

    def encode(self, batch: Rows) -> Matrix:
        """Return a sparse row for each text."""
        counts = batch.corpus.counts(self.tokeniser, self.ngrams, self.column)
        places = self.vocabulary.places_of(counts.vocabulary)
        return self.weigh(
            _sparse.take(counts.matrix, batch.rows, places, self.width, batch.corpus.jobs)
        )

    def weigh(self, X: Matrix) -> Matrix:
        """Turn the counts `X` into weights, which may overwrite them."""
        if self.weight == "presence":
            X.data.fill(1)
        elif self.idf is not None:
            _tfidf(*_sparse.arrays(X), self.idf, weights := np.empty(X.nnz))
            X = _sparse.with_values(X, weights)
        return X


def learn_terms(train: Rows, settings: FeatureSettings, column: int | None = None) -> Terms:
    """Keep the terms that stand in at least `min_df` of the texts of `train`."""
    counts = train.corpus.counts(settings.tokeniser, settings.ngrams, column)
    if len(train) == counts.matrix.shape[0] and settings.min_df == 1 and settings.weight != "tfidf":
        frequency = np.ones(len(counts.vocabulary))  # At least that; no more needs to be known.
    else:
        groups = np.full(counts.matrix.shape[0], -1)
        groups[train.rows] = 0
        frequency = _sparse.group_sums(counts.matrix, groups, 1, of_presence=True)[0]
    return terms_from_frequency(counts.vocabulary, frequency, len(train), settings, column)


def terms_from_frequency(
    seen: Vocabulary, frequency: Floats, n_texts: int, settings: FeatureSettings,
    column: int | None = None,
) -> Terms:  # fmt: skip
    """Choose among the terms `seen`, given how many of `n_texts` hold each one."""
    shortest, longest = settings.ngrams
    wanted = (frequency >= settings.min_df) & (seen.grams[:, shortest - 1] > 0)
    if seen.grams.shape[1] > longest:
        wanted &= seen.grams[:, longest] == 0
    if not wanted.any():
        raise InputError(
            f"The vocabulary is empty: no term stands in {settings.min_df} or more of the "
            f"{n_texts:,} training texts.",
            fix="Check that the texts are not empty; lower --min-df or --ngrams; or drop "
            "--stop-words.",
        )
    if not wanted.all():
        seen, frequency = seen.subset(np.flatnonzero(wanted), longest), frequency[wanted]
    idf = np.log((1 + n_texts) / (1 + frequency)) + 1 if settings.weight == "tfidf" else None
    return Terms(settings.tokeniser, settings.ngrams, seen, settings.weight, idf, column)


@compiled
def _tfidf(starts: Ints, columns: Ints, counts: Floats, idf: Floats, weights: Floats) -> None:
    for i in range(len(starts) - 1):
        squares = 0.0
        for k in range(starts[i], starts[i + 1]):
            tf = np.float64(counts[k])
            weights[k] = (1 + np.log(tf) if tf > 1 else 1.0) * idf[columns[k]]
            squares += weights[k] ** 2
        for k in range(starts[i], starts[i + 1]):
            weights[k] /= np.sqrt(squares)
