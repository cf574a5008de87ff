"""Cluster all the training instances, then name each cluster after its labelled members."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sentikit import limits
from sentikit._support import csr
from sentikit._support.types import Floats, Ints, Matrix, Seed
from sentikit._support.validation import are_floats, as_seed, require
from sentikit.classifiers.base import Classifier, Examples, Fit
from sentikit.classifiers.scorers import Scorer
from sentikit.classifiers.traits import Description, Reference, Traits

_STARTS = 10
_START_ROWS, _START_ROWS_PER_CLUSTER = 10_000, 1_000
_CLUSTERS_PER_CLASS = 3
_SOURCE = Reference(
    "Zhu and Goldberg 2009",
    "Zhu, X. and Goldberg, A. (2009). Introduction to Semi-Supervised Learning. Morgan & Claypool.",
)


@dataclass(kw_only=True)
class ClusterLabel(Classifier):
    """Gives an instance the commonest label of its nearest cluster that has a labelled member.

    Parameters
    ----------
    clusters
        How many clusters. By default three for each class, but no more than there are labels.
    """

    clusters: int | None = None
    random_state: Seed | None = 0

    traits = Traits(uses_unlabelled=True)

    def describe(self, n_classes: int) -> list[Description]:
        sentence = (
            "groups all the training instances by k-means, labelled or not. An instance gets the "
            "class that the labelled members give to the cluster with the nearest centre μ"
        )
        formula = r"\hat{c} = \mathrm{class}(\underset{k}{\mathrm{argmin}}\; \|x - \mu_k\|^2)"
        return [Description("cluster-then-label", sentence, (formula,), _SOURCE)]

    def learn(self, data: Examples) -> Fit:
        from scipy.sparse import vstack

        X, y, n_classes, sparse = data.X, data.y, len(data.classes), csr.issparse(data.X)
        if (others := data.unlabelled) is not None:
            X = vstack([X, others], format="csr") if sparse else np.vstack([X, others])
        wanted = self.clusters or min(_CLUSTERS_PER_CLASS * n_classes, len(y))
        weights = np.pad(data.weights, (0, X.shape[0] - len(y)), constant_values=1)
        found = k_means(on_sphere(X), min(wanted, X.shape[0]), as_seed(self.random_state), weights)

        votes = np.zeros((found.n_clusters, n_classes))
        np.add.at(votes, (found.labels_[: len(y)], y), data.weights)
        named = votes.any(axis=1)
        centres = found.cluster_centers_[named].astype(np.float64)
        return Fit(Nearest(centres, votes[named].argmax(axis=1), n_classes, sparse))


@dataclass(frozen=True, eq=False)
class Nearest(Scorer):
    """score(c) = −distance to the nearest centre of class c."""

    centres: Floats
    names: Ints  # The class of each centre.
    n_classes: int
    unit_rows: bool  # Whether instances are first scaled to unit length, as texts are.

    def scores(self, X: Matrix) -> Floats:
        if self.unit_rows:
            X = csr.unit_rows(csr.as_csr(X).astype(np.float64))
        squares = csr.squared_norms(X)[:, None] + csr.squared_norms(self.centres)
        distances = np.sqrt(np.maximum(squares - 2 * csr.dot(X, self.centres), 0))
        scores = np.repeat(-distances.max(axis=1, keepdims=True) - 1, self.n_classes, axis=1)
        for c in np.unique(self.names):  # A class with no centre stays behind all the others.
            scores[:, c] = -distances[:, self.names == c].min(axis=1)
        return np.asarray(scores)

    def validate(self, width: int) -> int:
        names, n = self.names, self.n_classes
        require(are_floats((len(names), width), self.centres) and isinstance(n, int), "centres")
        require(names.dtype.kind == "i" and names.ndim == 1, "centres")
        require(names.min() >= 0 and names.max() < n, "centres")
        return n


def on_sphere(X: Matrix) -> Matrix:
    """Scale sparse rows to unit length. Otherwise texts would cluster by their length."""
    return csr.unit_rows(csr.with_values(X, X.data.astype(np.float64))) if csr.issparse(X) else X


def k_means(X: Matrix, clusters: int, seed: int | None, weights: Floats | None = None) -> Any:
    """Return scikit-learn's k-means, fitted: the best of ten starts.

    More rows also take more rounds to settle. So on large data the starts compete on a sample,
    and only the winner goes on to all the rows.
    """
    from sklearn.cluster import KMeans
    from sklearn.utils import resample
    from threadpoolctl import threadpool_limits

    limits.check_dense(clusters, X.shape[1], "The table of clusters × features")
    model = KMeans(clusters, n_init=_STARTS, random_state=seed)
    rows = max(_START_ROWS, min(_START_ROWS_PER_CLUSTER * clusters, 10 * _START_ROWS), clusters)
    with threadpool_limits(1, "openmp"):  # More threads would add the rows in another order.
        if X.shape[0] > rows:
            model.fit(resample(X, replace=False, n_samples=rows, random_state=seed))
            model = KMeans(clusters, init=model.cluster_centers_, random_state=seed)
        return model.fit(X, sample_weight=weights)
