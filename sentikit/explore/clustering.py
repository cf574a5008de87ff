"""`cluster`: group instances by k-means without their labels, then compare with the labels."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from scipy.sparse import issparse
from sklearn import metrics

from sentikit._support import csr
from sentikit._support.display import Paragraph, ShownAsParagraphs, TextTable, figure, shorten
from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Ints, Matrix
from sentikit._support.validation import check_settings
from sentikit.classifiers.cluster_label import k_means, on_sphere
from sentikit.data.dataset import Dataset
from sentikit.data.options import Source
from sentikit.errors import InputError
from sentikit.features.chain import Features, learn_features
from sentikit.features.corpus import Rows, TrainingSet
from sentikit.features.settings import FeatureSettings
from sentikit.learners.dataset_corpus import make_corpus, read_to_explore
from sentikit.learners.folds import inner_folds
from sentikit.learners.learner import reproducibly
from sentikit.model.accepting import Options
from sentikit.output.destination import write_rows, writing_to

if TYPE_CHECKING:
    from pandas import DataFrame

_TOP_FEATURES = 8
_MOST_TRIED = 10
_SILHOUETTE_ROWS = 2_000
_FOLDS = 5


@dataclass(frozen=True)
class Cluster:
    """One group: the features in which it is furthest above the mean, and its central member."""

    size: int
    top_features: list[str]
    typical: str  # An id.
    excerpt: str | None


@dataclass(frozen=True, repr=False)
class Clustering(ShownAsParagraphs):
    """The groups, largest first, and each instance's group, counted from 0."""

    clusters: tuple[Cluster, ...]
    ids: list[str]
    assignments: list[int]
    silhouette: float | None
    agreement: dict[str, float] | None  # ARI, NMI and purity, where there are labels.
    held_out: dict[str, float] | None  # Their means over five folds that were not clustered on.
    _index: Any = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `sentikit cluster --json`."""
        return {
            "clusters": [asdict(cluster) for cluster in self.clusters],
            **(self.agreement or dict.fromkeys(("ari", "nmi", "purity"))),
            "held_out": self.held_out,
            "silhouette": self.silhouette,
        }

    def to_frame(self) -> "DataFrame":
        """Return each instance's cluster. Instances from a DataFrame keep its index."""
        import pandas

        index = pandas.Index(self.ids, name="id") if self._index is None else self._index
        return pandas.DataFrame({"cluster": self.assignments}, index)

    def _paragraphs(self) -> Iterator[Paragraph]:
        rows = []
        for number, each in enumerate(self.clusters):
            typical = f"{each.typical}: {each.excerpt}" if each.excerpt else each.typical
            rows.append([str(number), f"{each.size:,}", ", ".join(each.top_features), typical])
        yield TextTable(["Cluster", "Size", "Top features", "Typical instance"], rows, "rrll")
        lines = [
            "A cluster's top features are those in which it is furthest above the mean.",
            f"Silhouette: {figure(self.silhouette)}",
        ]
        for title, scores in (
            ("Against the labels", self.agreement),
            ("On folds that were not clustered", self.held_out),
        ):
            if scores is not None:
                ari, nmi, purity = (figure(scores[name]) for name in ("ari", "nmi", "purity"))
                lines.append(f"{title}: ARI {ari}, NMI {nmi}, purity {purity}")
        yield lines


def cluster(
    data: Source,
    clusters: int | None = None,
    *,
    output: str | PathLike[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    **options: Unpack[Options],
) -> Clustering:
    """Group the instances by k-means. Texts are weighted by tf-idf unless `weight` is given.

    Without `clusters`, there is one for each class, or as many as give the best silhouette.
    `output` is a file for each instance's id and cluster.
    """
    check_settings(clusters=clusters, seed=seed, jobs=jobs)
    with writing_to(output):
        dataset, settings = read_to_explore(data, options, labelled=False)
    if settings.keep is not None:
        raise InputError(
            "--keep selects by the labels, which clustering must not see.",
            fix="Use --min-df or --reduce.",
        )
    settings = replace(settings, weight=options.get("weight") or "tfidf")
    train = make_corpus(dataset, jobs, unlabelled=True).training()
    labelled = len(train.classes) > 1 and train.y.ndim == 1
    clusters = clusters or (len(train.classes) if labelled else None)
    with reproducibly():
        features = learn_features(train, settings, unlabelled=True)
        X = on_sphere(features.transform(train.everything))
        groups, silhouette = _best_groups(X, clusters, seed, jobs)
        found = Clustering(
            clusters=_describe(X, groups, features, train.everything),
            ids=[train.everything.corpus.ids[row] for row in train.everything.rows.tolist()],
            assignments=groups.tolist(),
            silhouette=silhouette,
            agreement=_agreement(train.y, groups[: len(train.y)]) if labelled else None,
            held_out=_held_out(train, settings, int(groups.max()) + 1, seed) if labelled else None,
            _index=_index_of(dataset),
        )
    if output is not None:
        write_rows(Path(output), [{"id": found.ids, "cluster": found.assignments}])
    return found


def _index_of(data: Dataset) -> Any:
    """Return the pandas index of the labelled rows and then the others, if they all have one."""
    if data.index is None or not data.unlabelled.count:
        return data.index
    return None if data.unlabelled.index is None else data.index.append(data.unlabelled.index)


def _best_groups(
    X: Matrix, clusters: int | None, seed: int, jobs: int | None
) -> tuple[Ints, float | None]:
    """Return each row's cluster, the largest being 0, and their silhouette."""
    if X.shape[0] < (clusters or 3):
        raise InputError(
            f"{X.shape[0]} instances are too few for {clusters or 'finding'} clusters.",
            fix="Lower --clusters, or give more data.",
        )

    def attempt(k: int) -> tuple[Ints, float | None]:
        groups = k_means(X, k, seed).labels_
        return groups, _silhouette(X, groups, seed)

    sizes = [clusters] if clusters else range(2, min(_MOST_TRIED + 1, X.shape[0]))
    tried = track(in_threads(attempt, sizes, jobs), "Numbers of clusters", len(sizes))
    groups, silhouette = max(tried, key=lambda found: -np.inf if found[1] is None else found[1])
    return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups], silhouette


def _describe(X: Matrix, groups: Ints, features: Features, rows: Rows) -> tuple[Cluster, ...]:
    sizes = np.bincount(groups)
    centres = csr.group_sums(X, groups, len(sizes)) / sizes[:, None]
    excess = centres - sizes @ centres / len(groups)
    if not issparse(X):  # Measurements have different units.
        excess /= np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    described = []
    for group, centre in enumerate(centres):
        members = np.flatnonzero(groups == group)
        own = X[members]
        typical = members[(csr.squared_norms(own) - 2 * (own @ centre)).argmin()]
        above = np.clip(np.count_nonzero(excess[group] > 0), 1, _TOP_FEATURES)
        top = features.names(np.argsort(-excess[group], kind="stable")[:above])
        id, sample = rows.corpus.ids[rows.rows[typical]], rows.take([typical]).samples()
        excerpt = shorten(sample[0], 100) if isinstance(sample, list) else None
        described.append(Cluster(len(members), top, id, excerpt))
    return tuple(described)


def _silhouette(X: Matrix, groups: Ints, seed: int) -> float | None:
    """It compares every pair, so it is measured on a sample."""
    rows = np.random.default_rng(seed).permutation(len(groups))[:_SILHOUETTE_ROWS]
    if not 1 < len(np.unique(groups[rows])) < len(rows):
        return None
    return float(metrics.silhouette_score(X[rows], groups[rows]))


def _agreement(y: Ints, groups: Ints) -> dict[str, float]:
    return {
        "ari": float(metrics.adjusted_rand_score(y, groups)),
        "nmi": float(metrics.normalized_mutual_info_score(y, groups)),
        "purity": float(metrics.cluster.contingency_matrix(y, groups).max(axis=0).sum() / len(y)),
    }


def _held_out(
    train: TrainingSet, settings: FeatureSettings, clusters: int, seed: int
) -> dict[str, float] | None:
    if len(train.y) < _FOLDS * max(clusters, len(train.classes), 2):
        return None
    train = replace(train, everything=train.labelled)

    def one_fold(fold: tuple[Ints, Ints]) -> dict[str, float]:
        part, held = train.part(fold[0]), train.labelled.take(fold[1])
        features = learn_features(part, settings)
        found = k_means(on_sphere(features.transform(part.labelled)), clusters, seed)
        return _agreement(train.y[fold[1]], found.predict(on_sphere(features.transform(held))))

    folds = inner_folds(train, _FOLDS, seed)
    scores = list(track(in_threads(one_fold, folds, train.jobs), "Folds", len(folds)))
    return {name: float(np.mean([each[name] for each in scores])) for name in scores[0]}
