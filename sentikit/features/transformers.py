"""The bag of words and feature selection, as scikit-learn transformers."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sentikit._support.csr import tidy
from sentikit._support.types import Array, Bools, Matrix
from sentikit._support.validation import check_settings
from sentikit.errors import InputError
from sentikit.features.corpus import Corpus
from sentikit.features.ranking import count_tables
from sentikit.features.settings import TEXT_OPTIONS, feature_settings
from sentikit.features.terms import Terms


class Vectoriser(TransformerMixin, BaseEstimator):
    """Turns texts into a sparse matrix, with a column for each term in alphabetical order.

    Parameters
    ----------
    tokens
        "words", "whitespace", "treebank", "tweet" or "characters".
    ngrams
        The shortest and longest run of tokens that is a term.
    weight
        "presence", "count" or "tfidf".
    min_df, min_count
        Keep a term only if this many training texts hold it; or if it occurs this often in all.
    stem
        The language of a Snowball stemmer, such as "english", or "porter".
    negation
        Mark the words after a negator, up to the next punctuation mark or "but".
    stop_words
        Words to drop before n-grams are formed.
    jobs
        How many threads; all cores by default. The result does not depend on it.

    Examples
    --------
    >>> vectoriser = Vectoriser(weight="count")
    >>> vectoriser.fit_transform(["Good, good!", "It isn't."]).toarray().astype(int).tolist()
    [[1, 1, 0, 2, 0, 0, 0], [0, 0, 1, 0, 1, 1, 1]]
    >>> vectoriser.get_feature_names_out().tolist()
    ['!', ',', '.', 'good', 'is', 'it', "n't"]
    """

    def __init__(
        self,
        *,
        tokens: str = "words",
        ngrams: tuple[int, int] | int | str = (1, 1),
        weight: str = "presence",
        min_df: int = 1,
        min_count: int | None = None,
        stem: str | None = None,
        negation: bool = False,
        stop_words: Iterable[str] | None = None,
        jobs: int | None = None,
    ) -> None:
        self.tokens = tokens
        self.ngrams = ngrams
        self.weight = weight
        self.min_df = min_df
        self.min_count = min_count
        self.stem = stem
        self.negation = negation
        self.stop_words = stop_words
        self.jobs = jobs

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn the vocabulary of the texts `X`."""
        self._learn(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Matrix:
        """Learn the vocabulary of the texts `X`, and return their matrix."""
        corpus = self._learn(X)
        counts = corpus.counts(self._terms.tokeniser, self._terms.ngrams, None)
        if self._terms.vocabulary is counts.vocabulary:  # No term was dropped: nothing to copy.
            return self._terms.weigh(counts.matrix)
        return self._terms.encode(corpus.everything())

    def transform(self, X: Iterable[str]) -> Matrix:
        """Return the matrix of the texts `X`. Terms that `fit` did not see are dropped."""
        check_is_fitted(self)
        return self._terms.encode(self._corpus(X).everything())

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the term of each column."""
        check_is_fitted(self)
        return np.array(self._terms.names(np.arange(self._terms.width)), dtype=object)

    def _learn(self, X: Iterable[str]) -> Corpus:
        settings = feature_settings({name: getattr(self, name) for name in TEXT_OPTIONS})
        corpus = self._corpus(X)
        self._terms = Terms.learn(corpus.everything(), settings)
        return corpus

    def _corpus(self, X: Iterable[str]) -> Corpus:
        if isinstance(X, str | bytes) or getattr(X, "ndim", 1) != 1:
            raise InputError(
                "A Vectoriser takes a list of texts, not one text or a table.",
                fix="Put a single text in a list, or pass the table's text column.",
            )
        return Corpus(list(X), self.jobs)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_terms")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class SelectTop(SelectorMixin, BaseEstimator):
    """Keeps the features that say most about some class. Ties go to the earlier column.

    A sparse matrix is ranked by presence. A dense one holds measurements, and each is cut in two
    at the decile that scores highest.

    Parameters
    ----------
    by
        "chi2" or "mi", on the 2 × 2 table. scikit-learn's `chi2` is a different statistic.
    keep
        How many features.
    """

    def __init__(self, *, by: str = "chi2", keep: int = 1000) -> None:
        self.by = by
        self.keep = keep

    def fit(self, X: Any, y: Any) -> Self:
        """Rank the columns of `X` against the labels `y`."""
        check_settings(by=self.by, keep=self.keep)
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=(np.float64, np.float32))
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        self.order_ = count_tables(tidy(X), codes, len(classes), self.by).best_first(self.by)
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        kept = np.zeros(len(self.order_), np.bool_)
        kept[self.order_[: self.keep]] = True
        return kept

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
