"""Feature selection as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sentikit._support.types import Bools
from sentikit._support.validation import check_settings
from sentikit.classifiers.tidy import tidy
from sentikit.features.ranking import count_tables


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
