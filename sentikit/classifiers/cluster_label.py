"""Cluster all the training instances, then name each cluster after its labelled members."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Floats, Matrix, Seed
from sentikit._support.validation import as_seed
from sentikit.classifiers.base import Classifier
from sentikit.classifiers.scorers import Nearest

_STARTS = 10
_START_ROWS = 100_000
_CLUSTERS_PER_CLASS = 3


class ClusterLabel(Classifier):
    """Gives an instance the commonest label of its nearest cluster that has a labelled member.

    Parameters
    ----------
    clusters
        How many clusters. By default three for each class, but no more than there are labels.
    """

    _uses_unlabelled = True

    def __init__(self, *, clusters: int | None = None, random_state: Seed | None = 0) -> None:
        self.clusters = clusters
        self.random_state = random_state

    def fit(self, X: Any, y: Any, unlabelled: Matrix = None, sample_weight: Any = None) -> Self:
        """Learn from labelled rows `X`, and from the `unlabelled` rows beside them."""
        X, y, weights = self._prepare(X, y, sample_weight)
        n_classes, sparse = len(self.classes_), issparse(X)
        if unlabelled is not None:
            X = vstack([X, unlabelled], format="csr") if sparse else np.vstack([X, unlabelled])
        wanted = self.clusters or min(_CLUSTERS_PER_CLASS * n_classes, len(y))
        every = np.pad(weights, (0, X.shape[0] - len(y)), constant_values=1)
        found = k_means(on_sphere(X), min(wanted, X.shape[0]), as_seed(self.random_state), every)

        votes = np.zeros((found.n_clusters, n_classes))
        np.add.at(votes, (found.labels_[: len(y)], y), weights)
        named = votes.any(axis=1)
        centres = found.cluster_centers_[named].astype(np.float64)
        self._scorer = Nearest(centres, votes[named].argmax(axis=1), n_classes, sparse)
        return self


def on_sphere(X: Matrix) -> Matrix:
    """Scale sparse rows to unit length. Otherwise texts would cluster by their length."""
    if not issparse(X):
        return X
    X = csr_array(X)
    return csr.unit_rows(csr.with_values(X, X.data.astype(np.float64)))


def k_means(X: Matrix, clusters: int, seed: int | None, weights: Floats | None = None) -> Any:
    """Return scikit-learn's k-means, fitted: the best of ten starts.

    More rows also take more rounds to settle. So on large data the starts compete on a sample,
    and only the winner goes on to all the rows.
    """
    from sklearn.cluster import KMeans
    from sklearn.utils import resample

    limits.check_dense(clusters, X.shape[1], "The table of clusters × features")
    starts = KMeans(clusters, n_init=_STARTS, random_state=seed)
    rows = max(_START_ROWS, clusters)
    if X.shape[0] <= rows:
        return starts.fit(X, sample_weight=weights)
    starts.fit(resample(X, replace=False, n_samples=rows, random_state=seed))
    return KMeans(clusters, init=starts.cluster_centers_, random_state=seed).fit(
        X, sample_weight=weights
    )
