"""Texts to a bag of words, over a vocabulary that is learned from the training part alone."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import repeat
from operator import lt
from typing import ClassVar

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.compiled import compiled
from sentikit._support.types import Bools, Floats, Ints, Matrix
from sentikit._support.validation import CHOICES, are_floats, require
from sentikit.errors import InputError
from sentikit.features.corpus import Rows
from sentikit.features.encoder import Encoder
from sentikit.features.settings import FeatureSettings
from sentikit.text.counting import count_ngrams, ngram_range
from sentikit.text.tokeniser import TOKENISER_VERSION, Tokeniser, words_holding
from sentikit.text.vocabulary import Vocabulary

Phrase = tuple[str, ...]  # One or more tokens.

_HUGE = 50_000_000  # With more entries than this, tf-idf weights have 32 bits, like the counts.


@dataclass(frozen=True, eq=False)
class Terms(Encoder):
    """Encodes a text as the weights of its terms. Terms outside the vocabulary are dropped.

    presence = 1;  count = tf;  tfidf = (1 + ln tf) · idf, with each row scaled to unit length.
    """

    tokeniser: Tokeniser
    ngrams: tuple[int, int]
    vocabulary: Vocabulary
    weight: str
    idf: Floats | None = None
    column: int | None = None  # The text's column, in mixed samples.

    @classmethod
    def learn(cls, train: Rows, settings: FeatureSettings, column: int | None = None) -> "Terms":
        """Keep the terms that occur in `min_df` texts of `train`, and `min_count` times."""
        counts = train.corpus.counts(settings.tokeniser, settings.ngrams, column)
        groups = np.full(counts.matrix.shape[0], -1)
        groups[train.rows] = 0  # A splitter may repeat rows, so their number proves nothing.
        if not groups.any() and settings.min_df == 1 and settings.weight != "tfidf":
            frequency = np.ones(len(counts.vocabulary))  # Every term is kept, so 1 will do.
        else:
            frequency = csr.group_sums(counts.matrix, groups, 1, of_presence=True)[0]
        if settings.min_count:
            frequency[csr.group_sums(counts.matrix, groups, 1)[0] < settings.min_count] = 0
        return terms_from_frequency(counts.vocabulary, frequency, len(train), settings, column)

    @property
    def width(self) -> int:
        return len(self.vocabulary)

    def names(self, columns: Ints) -> list[str]:
        return self.as_shown(self.vocabulary.names(columns))

    def as_shown(self, names: list[str]) -> list[str]:
        """Close up the spaces between the letters of character n-grams."""
        return [name.replace(" ", "") for name in names] if self._by_letter else names

    def as_words(self, names: list[str], X: Matrix, rows: Rows) -> tuple[list[str], Ints]:
        """A character n-gram is named after the word of its own text that holds it."""
        if not self._by_letter:
            return names, X.indices
        words = []
        for text, own in zip(rows.samples(), np.split(X.indices, X.indptr[1:-1]), strict=True):
            words += words_holding([names[column] for column in own.tolist()], text)
        return words, np.arange(len(words))

    @property
    def is_backup(self) -> bool:
        return self._by_letter  # Nearly every text has some known letters.

    @property
    def _by_letter(self) -> bool:
        return self.tokeniser.tokens == "characters"

    def encode(self, rows: Rows) -> Matrix:
        """Return a sparse row for each text."""
        if rows.are_new:
            X = rows.look_up(self.tokeniser, self.column, self.vocabulary)
        else:
            counts = rows.corpus.counts(self.tokeniser, self.ngrams, self.column)
            if self.vocabulary is not counts.vocabulary:
                places = self.vocabulary.places_of(counts.vocabulary)
                return self.weigh(csr.take(counts.matrix, rows.rows, places, self.width))
            X = csr.rows_of(counts.matrix, rows.rows)
        return self.weigh(X, shared=True)

    def spelt_by(self, known: Vocabulary) -> "Terms":
        """Return an encoder that can name the terms in `known`, hidden or not, and no others."""
        places = self.vocabulary.places_of(known)
        grams = np.zeros((self.width, known.grams.shape[1]), np.uint32)
        grams[places[places >= 0]] = known.grams[places >= 0]
        return replace(self, vocabulary=Vocabulary(known.words, grams))

    def spelt_from(self, rows: Rows) -> "Terms":
        """Return an encoder that can name every term that `rows` have."""
        if self.vocabulary.hidden is None or not len(self.vocabulary.hidden):
            return self

        def spell() -> "Terms":
            tokens = rows.corpus.tokens(self.tokeniser, self.column).take(rows.rows)
            return self.spelt_by(count_ngrams(tokens, self.ngrams, rows.corpus.jobs).vocabulary)

        return rows.cache.get((self, "spelt"), spell)

    def recognises(self, rows: Rows) -> Bools:
        return np.asarray(np.diff(self.matrix(rows).indptr) > 0)

    def validate(self, kinds: list[str]) -> None:
        words, grams, place = self.vocabulary.words, self.vocabulary.grams, self.column
        require(words[0] == "" and all(map(lt, words, words[1:])), "list of words")
        require(grams.dtype == np.uint32 and grams.ndim == 2, "n-grams")
        require(grams.max() < len(words) and grams.shape[1] <= limits.NGRAM_LENGTH, "n-grams")
        hidden, n_hidden = self.vocabulary.hidden, np.count_nonzero(grams[:, 0] == 0)
        if hidden is not None:
            require(hidden.dtype == np.int64 and hidden.shape == (n_hidden,), "hashes")
        require(ngram_range(self.ngrams) == self.ngrams, "n-gram range")
        require(self.weight in CHOICES["weight"], "weighting")
        require((self.weight == "tfidf") == (self.idf is not None), "idf")
        require(self.idf is None or are_floats((len(grams),), self.idf), "idf")
        require(self.idf is None or (self.idf > 0).all(), "idf")
        require(self.tokeniser.version in range(1, TOKENISER_VERSION + 1), "token rule")
        require(all(isinstance(word, str) for word in self.tokeniser.stop_words), "stop list")
        require(isinstance(self.tokeniser.hashtag_words, str), "list of words for hashtags")
        require((place is None) == (kinds == ["text"]), "text column")
        require(place is None or (type(place) is int and kinds[place] == "text"), "text column")
        hash(self.tokeniser)  # It is a key of the cache.

    def weigh(self, X: Matrix, *, shared: bool = False) -> Matrix:
        """Turn the counts `X` into weights. They may be overwritten, unless they are `shared`."""
        if self.weight == "count":
            return X
        if self.idf is not None and len(X.data) <= _HUGE:
            weights = np.empty(len(X.data))
        else:
            weights = np.empty_like(X.data) if shared else X.data
        if self.idf is None:
            weights.fill(1)
        else:
            _tfidf(*csr.arrays(X), self.idf, weights)
        return csr.with_values(X, weights)


class Phrases(Terms):
    """A bag of words whose vocabulary is given, such as a lexicon's. The longest match is counted.

    Matches do not overlap: if "not good" and "good" are both listed, the text "not good" has only
    the first. No other n-gram is counted, so a long phrase in the list costs no memory.
    """

    cacheable: ClassVar[bool] = True

    @classmethod
    def of(cls, phrases: Collection[Phrase], tokeniser: Tokeniser, weight: str) -> "Phrases":
        """Make the encoder. Its columns are `sorted(phrases)`."""
        vocabulary = Vocabulary.of(phrases)
        return cls(tokeniser, (1, vocabulary.grams.shape[1]), vocabulary, weight)

    def encode(self, rows: Rows) -> Matrix:
        numbers, grams = self.vocabulary.numbers, self.vocabulary.grams
        texts = rows.samples() if self.column is None else rows.samples()[:, self.column].tolist()
        tokens = self.tokeniser.tokenise(texts, rows.corpus.jobs)
        ids = np.fromiter(map(numbers.get, tokens.words, repeat(-1)), np.int32)[tokens.ids]
        first_term = np.searchsorted(grams[:, 0], np.arange(len(numbers) + 1))
        terms = np.full(len(ids), -1, np.int32)
        _longest_matches(ids, grams, first_term, terms)
        found = np.flatnonzero(terms >= 0)
        starts = np.searchsorted(found, tokens.bounds)
        counts = csr.build(np.ones(len(found), np.float32), terms[found], starts, self.width)
        counts.sum_duplicates()
        return self.weigh(counts)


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
            f"The vocabulary is empty: no term occurs often enough in the {n_texts:,} training "
            "texts.",
            fix="Check that the texts are not empty; lower --min-df, --min-count or --ngrams; or "
            "drop --stop-words.",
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


@compiled
def _longest_matches(ids: Ints, grams: Ints, first_term: Ints, terms: Ints) -> None:
    """Write the term that starts at each token. Word 0 ends a text, and −1 is not listed."""
    next_free = 0
    for start, word in enumerate(ids):
        if start < next_free or word <= 0:
            continue
        for term in range(first_term[word], first_term[word + 1]):  # Shorter matches come first.
            n = 1
            while n < grams.shape[1] and grams[term, n] > 0 and grams[term, n] == ids[start + n]:
                n += 1
            if n == grams.shape[1] or grams[term, n] == 0:
                terms[start], next_free = term, start + n
