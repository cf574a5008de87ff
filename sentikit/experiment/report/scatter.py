"""Numeric data in two dimensions: each pair of features, and each model's regions."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from matplotlib.axes import Axes
from scipy.sparse import issparse

from sentikit._support.types import Column, Floats, Ints
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.ranking import count_tables
from sentikit.features.settings import FeatureSettings
from sentikit.learners.folds import with_few_labels
from sentikit.learners.learner import Learner
from sentikit.learners.making import make_learner
from sentikit.learners.registry import MODELS
from sentikit.learners.spec import ModelSpec
from sentikit.pages.blocks import Blocks, Figure, Text
from sentikit.pages.panels import COLOURS, MARKERS, Panels

_MOST_POINTS, _STEPS = 500, 120
_MOST_PAIRED, _MOST_NAMED = 6, 10  # Features. With more than the second, PCA gives the axes.


@dataclass(frozen=True, eq=False)
class _Plane:
    """Instances as points, with their classes and the names of the two axes."""

    points: Floats
    y: Ints
    classes: tuple[str, ...]
    axes: list[str]
    chosen: str


def pairs(report: Report) -> Blocks:
    """With a few numeric features, draw each pair of them."""
    if not 3 <= len(_numbers(report)) <= _MOST_PAIRED:
        return
    sample = _sample(report)
    X, names = np.asarray(sample.labelled.samples(), float), [c.name for c in sample.columns]
    panels = Panels(comb(len(names), 2), left=0.5)
    for a, b in combinations(range(len(names)), 2):
        _draw_points(panels, panels.panel("", names[a], names[b]), X[:, [a, b]], sample)
    yield Text("A plot of each pair of features shows where the classes overlap.")
    caption = f"{_which(report, sample)} on each pair of numeric features."
    yield Figure("pairs", caption, "A scatter plot for each pair of features, by class.", panels)


def regions(report: Report) -> Blocks:
    if len(_numbers(report)) < 2:
        return
    plane = _plane(report, sample := _sample(report))
    learners = {report.title(m): own for m in report.featured if (own := _for_a_plane(m))}
    panels = Panels(len(learners) or 1, 2 if len(sample.classes) > 4 else 3, shape=0.72, left=0.5)
    for title in learners or [""]:
        axes = panels.panel(title, *plane.axes)
        if learners:
            _draw_regions(axes, plane, learners[title])
        _draw_points(panels, axes, plane.points, sample)
    yield Text(
        "To show the shape of its boundaries, each model was fitted again in two dimensions. These "
        "fits are not the ones that were scored."
        if learners
        else "Two dimensions show some of the classes' overlap."
    )
    caption = f"{_which(report, sample)} on {plane.chosen}."
    if learners:
        caption += " Each region is shaded in the colour of the class predicted there."
    alt = f"Scatter plots of {plane.axes[1]} against {plane.axes[0]}, coloured by class."
    yield Figure("scatter", caption, alt, panels)


def _numbers(report: Report) -> list[int]:
    """Return the places of the numeric columns, if there are classes to colour them by."""
    data = report.evaluation.data
    if data.multilabel or len(data.classes) < 2:
        return []
    return [j for j, column in enumerate(data.columns) if column.kind == "number"]


def _sample(report: Report) -> TrainingSet:
    """Return the numeric columns of some instances of the largest classes."""
    assert report.evaluation.corpus is not None  # Numbers are never left on a cluster.
    train, places = report.evaluation.corpus.training(), _numbers(report)
    sizes = np.bincount(train.y)
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(len(COLOURS), np.count_nonzero(sizes))])
    train = with_few_labels(train.part(np.flatnonzero(np.isin(train.y, kept))), _MOST_POINTS, 0)
    y, classes = np.searchsorted(kept, train.y), tuple(train.classes[c] for c in kept)
    samples = train.labelled.samples()[:, places]
    if issparse(samples) and (len(places) <= _MOST_NAMED or len(y) < 3):
        samples = samples.toarray()
    rows = Corpus(samples).everything()
    return TrainingSet(tuple(train.columns[j] for j in places), classes, rows, y, rows)


def _which(report: Report, sample: TrainingSet) -> str:
    data, size = report.evaluation.data, len(sample.y)
    which = f"{size:,} of the {data.n_train:,}" if size < data.n_train else "The"
    largest = (
        f", from the {len(COLOURS)} largest classes," if len(data.classes) > len(COLOURS) else ""
    )
    return f"{which} {'training ' if data.n_test else ''}{report.instance}s{largest}"


def _draw_points(panels: Panels, axes: Axes, points: Floats, sample: TrainingSet) -> None:
    for c, label in enumerate(sample.classes):
        axes.plot(
            *points[sample.y == c].T, MARKERS[c], color=COLOURS[c], markeredgewidth=0,
            markersize=3.2, label=panels.named(label),
            zorder=3 - np.mean(sample.y == c),  # The rarest class lies on top.
        )  # fmt: skip
    axes.locator_params(nbins=4)


def _plane(report: Report, sample: TrainingSet) -> _Plane:
    named = len(sample.columns) <= _MOST_NAMED or len(sample.y) < 3
    projected = FeatureSettings(scale=report.instance != "image", reduce=2)
    features = learn_features(sample, FeatureSettings() if named else projected)
    X = features.transform(sample.labelled)
    best = np.sort(count_tables(X, sample.y, len(sample.classes), "chi2").best_first("chi2")[:2])
    chosen = "the two numeric features" + (" that χ² ranks highest" if sample.columns[2:] else "")
    reduction = "truncated SVD" if issparse(sample.labelled.corpus.samples) else "PCA"
    chosen = chosen if named else f"the first two components of {reduction}"
    return _Plane(X[:, best], sample.y, sample.classes, features.names(best), chosen)


def _for_a_plane(model: Predictions) -> Learner | None:
    """Return a learner like that of `model` for two columns, if it can work on them."""
    if not model.traits.learns or model.learner.spec.name not in MODELS:
        return None
    learner = make_learner(model.learner.spec.name, ModelSpec(""))
    if learner.traits.chooses or learner.traits.needs_terms:
        return None
    settings = {**model.settings, **model.diagnostics[0].chosen}
    wanted = (*learner.defaults(), "scale", "map")
    return learner.where(**{name: settings[name] for name in wanted if name in settings})


def _draw_regions(axes: Axes, plane: _Plane, learner: Learner) -> None:
    margin = np.where(np.ptp(plane.points, axis=0) > 0, np.ptp(plane.points, axis=0) / 20, 1)
    ends = plane.points.min(axis=0) - margin, plane.points.max(axis=0) + margin
    x, y = np.meshgrid(*np.linspace(*ends, _STEPS).T)
    points = Corpus(plane.points).everything()
    columns = tuple(Column(name, "number") for name in plane.axes)
    pipeline = learner.learn(TrainingSet(columns, plane.classes, points, plane.y, points))
    grid = Corpus(np.column_stack([x.ravel(), y.ravel()])).everything()
    scores = pipeline.scores(grid)
    for c in np.unique(pipeline.decide(grid, scores)):
        lead = (scores[:, c] - np.delete(scores, c, axis=1).max(axis=1)).reshape(x.shape)
        if lead.max() > 0:
            region = axes.contourf(x, y, lead, [0, lead.max() * 2], colors=[(COLOURS[c], 0.14)])
            region.set(edgecolor="0.35", linewidth=0.4, antialiased=True)
