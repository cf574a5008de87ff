"""`rank`, `separable` and `cluster`: looking at data without comparing models."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sentikit._settings import check_settings
from sentikit.api.sources import part_options, read, require_unread
from sentikit.data.dataset import Dataset
from sentikit.data.options import Reading
from sentikit.features.settings import FeatureSettings
from sentikit.training.fitting import reproducibly
from sentikit.training.problem import make_problem
from sentikit.training.spec import make_spec
from sentikit.training.vetting import require_classes, vet_options

if TYPE_CHECKING:
    from sentikit.explore.clustering import Clustering
    from sentikit.explore.separability import Separability
    from sentikit.explore.top_terms import Ranking


def rank(
    data: Any, by: str = "chi2", *, top: int = 20, show: str | None = None,
    jobs: int | None = None, client: Any = None, **options: Any,
) -> "Ranking":  # fmt: skip
    """List the `top` terms of each class by "chi2" or "mi", with their 2 × 2 tables.

    With `show`, list that one term under every class. The rest is as for `evaluate`.
    """
    from sentikit.explore.top_terms import rank_terms

    check_settings(by=by, top=top, jobs=jobs)
    if client is not None:
        from sentikit.distributed.training import rank_shards

        reading, options = part_options(options)
        spec = make_spec("majority", None, options, seed=0)
        return rank_shards(client, data, Reading(**reading), spec, by, top, show)
    dataset, settings = _prepare(data, options)
    require_classes(dataset)
    return rank_terms(make_problem(dataset, jobs).training(), settings, by, top, show)


def separable(
    data: Any, *, pairs: bool = False, jobs: int | None = None, **options: Any
) -> "Separability":
    """Say whether a hyperplane parts each class from the rest, and with `pairs` from each other."""
    from sentikit.explore.separability import separability

    check_settings(jobs=jobs)
    dataset, settings = _prepare(data, options)
    require_classes(dataset)
    with reproducibly():
        return separability(make_problem(dataset, jobs).training(), settings, pairs=pairs)


def cluster(
    data: Any, clusters: int | None = None, *, seed: int = 0, jobs: int | None = None,
    **options: Any,
) -> "Clustering":  # fmt: skip
    """Group the instances by k-means. Texts are weighted by tf-idf unless `weight` is given.

    Without `clusters`, there is one for each class, or as many as give the best silhouette.
    """
    from sentikit.explore.clustering import find_clusters

    check_settings(clusters=clusters, seed=seed, jobs=jobs)
    dataset, settings = _prepare(data, options)
    settings = replace(settings, weight=options.get("weight") or "tfidf")
    with reproducibly():
        return find_clusters(make_problem(dataset, jobs, unlabelled=True), settings, clusters, seed)


def _prepare(data: Any, options: Mapping[str, Any]) -> tuple[Dataset, FeatureSettings]:
    """Return the training part of `data`, and the feature options."""
    reading, options = part_options(options)
    require_unread(reading, data)
    spec = make_spec("majority", None, options, seed=0)
    dataset = replace(read(data, reading), test=None)
    vet_options(spec, dataset)
    return dataset, spec.features
