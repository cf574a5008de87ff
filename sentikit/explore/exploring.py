"""`rank`, `separable` and `cluster`: looking at data without comparing models."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from sentikit._support.validation import check_settings
from sentikit.data.dataset import Dataset
from sentikit.data.options import Reading, Source
from sentikit.features.settings import FeatureSettings
from sentikit.learners.dataset_corpus import make_corpus
from sentikit.learners.learner import check_features, check_features_suit, reproducibly
from sentikit.learners.making import shared_spec
from sentikit.model.accepting import Options, read, require_unread, split_options

if TYPE_CHECKING:
    from distributed import Client

    from sentikit.explore.clustering import Clustering
    from sentikit.explore.separability import Separability
    from sentikit.explore.top_terms import Ranking


def rank(
    data: Source, by: str = "chi2", *, top: int = 20, show: str | None = None,
    jobs: int | None = None, client: "Client | None" = None, **options: Unpack[Options],
) -> "Ranking":  # fmt: skip
    """List the `top` terms of each class by "chi2" or "mi", with their 2 × 2 tables.

    With `show`, list that one term under every class. The rest is as for `evaluate`.
    """
    from sentikit.explore.top_terms import rank_tables, rank_terms

    check_settings(by=by, top=top, jobs=jobs)
    if client is not None:
        from sentikit.distributed.shard_fitting import count_shards

        reading, given = split_options(options)
        counts = count_shards(client, data, Reading(**reading), shared_spec(given))
        return rank_tables(*counts, by, top, show)
    dataset, settings = _prepare(data, options)
    return rank_terms(make_corpus(dataset, jobs).training(), settings, by, top, show)


def separable(
    data: Source, *, pairs: bool = False, jobs: int | None = None, **options: Unpack[Options]
) -> "Separability":
    """Say if a hyperplane separates each class from the rest, and with `pairs` from each other."""
    from sentikit.explore.separability import separability

    check_settings(jobs=jobs)
    dataset, settings = _prepare(data, options)
    with reproducibly():
        return separability(make_corpus(dataset, jobs).training(), settings, pairs=pairs)


def cluster(
    data: Source, clusters: int | None = None, *, output: str | PathLike[str] | None = None,
    seed: int = 0, jobs: int | None = None, **options: Unpack[Options],
) -> "Clustering":  # fmt: skip
    """Group the instances by k-means. Texts are weighted by tf-idf unless `weight` is given.

    Without `clusters`, there is one for each class, or as many as give the best silhouette.
    `output` is a file for each instance's id and cluster.
    """
    from sentikit.explore.clustering import find_clusters
    from sentikit.output.destination import write_rows, writing_to

    check_settings(clusters=clusters, seed=seed, jobs=jobs)
    with writing_to(output):
        dataset, settings = _prepare(data, options, labelled=False)
    settings = replace(settings, weight=options.get("weight") or "tfidf")
    with reproducibly():
        found = find_clusters(make_corpus(dataset, jobs, unlabelled=True), settings, clusters, seed)
    if output is not None:
        write_rows(Path(output), [{"id": found.ids, "cluster": found.assignments}])
    complete = dataset.index is not None and len(dataset.index) == len(found.ids)
    return replace(found, _index=dataset.index) if complete else found


def _prepare(
    data: Source, options: Mapping[str, Any], *, labelled: bool = True
) -> tuple[Dataset, FeatureSettings]:
    """Return the training part of `data`, and the feature options."""
    reading, given = split_options(options)
    require_unread(reading, data)
    spec = shared_spec(given)
    settings = check_features(spec.options)
    dataset = replace(read(data, reading), test=None)
    summary = dataset._describe()
    check_features_suit(spec, summary)
    if labelled:
        summary.require_classes()
    return dataset, settings
