"""Numeric data in two dimensions: each pair of features, and each model's regions."""

from itertools import combinations
from math import comb

import numpy as np
from matplotlib.axes import Axes
from scipy.sparse import issparse

from sentikit._support.types import Column, Floats
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.report.context import Report
from sentikit.features.chain import learn_features
from sentikit.features.corpus import Corpus, TrainingSet
from sentikit.features.ranking import count_tables
from sentikit.features.settings import FeatureSettings
from sentikit.learners import MODELS
from sentikit.learners.folds import with_few_labels
from sentikit.learners.learner import Learner
from sentikit.learners.making import make_learner
from sentikit.learners.spec import ModelSpec
from sentikit.pages.blocks import Blocks, Figure, Text
from sentikit.pages.panels import COLOURS, MARKERS, Panels, literal

_MOST_POINTS, _STEPS = 500, 120
_MOST_PAIRED, _MOST_NAMED = 6, 10  # Features. With more than the second, PCA gives the axes.


def pairs(report: Report) -> Blocks:
    """With a few numeric features, draw each pair of them."""
    if not 3 <= len(_numbers(report)) <= _MOST_PAIRED:
        return
    sample = _sample(report)
    X, names = np.asarray(sample.labelled.samples(), float), [c.name for c in sample.columns]
    panels = Panels(comb(len(names), 2), left=0.5)
    for a, b in combinations(range(len(names)), 2):
        _draw_points(panels.panel("", names[a], names[b]), X[:, [a, b]], sample)
    yield Text("A plot of each pair of features shows where the classes overlap.")
    caption = f"{_which(report, sample)} on each pair of numeric features."
    yield Figure("pairs", caption, "A scatter plot for each pair of features, by class.", panels)


def regions(report: Report) -> Blocks:
    """Draw the instances in two dimensions, over the regions of each model that can work there."""
    if len(_numbers(report)) < 2:
        return
    plane, chosen = _plane(report, _sample(report))
    x, y = (column.name for column in plane.columns)
    learners = {report.title(m): own for m in report.featured if (own := _for_a_plane(m))}
    panels = Panels(len(learners) or 1, 2 if len(plane.classes) > 4 else 3, shape=0.72, left=0.5)
    for title in learners or [""]:
        axes = panels.panel(title, x, y)
        if learners:
            _draw_regions(axes, plane, learners[title])
        _draw_points(axes, plane.labelled.samples(), plane)
    text = "Two dimensions show some of the classes' overlap."
    caption = f"{_which(report, plane)} on {chosen}."
    if learners:
        text = (
            "To show the shape of its boundaries, each model was fitted again in two dimensions. "
            "These fits are not the ones that were scored."
        )
        caption += " Each region is shaded in the colour of the class predicted there."
    yield Text(text)
    yield Figure("scatter", caption, f"Scatter plots of {y} against {x}, by class.", panels)


def _numbers(report: Report) -> list[int]:
    """Return the places of the numeric columns, if there are classes to colour them by."""
    data = report.data
    if data.multilabel or len(data.classes) < 2:
        return []
    return [j for j, column in enumerate(data.columns) if column.kind == "number"]


def _sample(report: Report) -> TrainingSet:
    """Return the numeric columns of some instances of the largest classes."""
    assert report.result.corpus is not None  # Numbers are never left on a cluster.
    train, places = report.result.corpus.training(), _numbers(report)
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
    data, size = report.data, len(sample.y)
    which = f"{size:,} of the {data.n_train:,}" if size < data.n_train else "The"
    which += f" {'training ' if data.n_test else ''}{report.instance}s"
    if len(data.classes) > len(sample.classes):
        which += f", from the {len(sample.classes)} largest classes,"
    return which


def _draw_points(axes: Axes, points: Floats, sample: TrainingSet) -> None:
    for c, label in enumerate(sample.classes):
        own = sample.y == c
        (dots,) = axes.plot(*points[own].T, MARKERS[c], color=COLOURS[c], label=literal(label))
        dots.set(markeredgewidth=0, markersize=3.2, zorder=3 - own.mean())  # The rarest on top.


def _plane(report: Report, sample: TrainingSet) -> tuple[TrainingSet, str]:
    """Reduce the sample to two features, and say which they are."""
    settings, chosen = FeatureSettings(), "the two numeric features"
    if len(sample.columns) > _MOST_NAMED and len(sample.y) > 2:
        settings = FeatureSettings(scale=report.instance != "image", reduce=2)
        reduction = "truncated SVD" if issparse(sample.labelled.corpus.samples) else "PCA"
        chosen = f"the first two components of {reduction}"
    elif len(sample.columns) > 2:
        chosen += " that χ² ranks highest"
    features = learn_features(sample, settings)
    X = features.transform(sample.labelled)
    best = np.sort(count_tables(X, sample.y, len(sample.classes), "chi2").best_first("chi2")[:2])
    columns = tuple(Column(name, "number") for name in features.names(best))
    points = Corpus(X[:, best]).everything()
    return TrainingSet(columns, sample.classes, points, sample.y, points), chosen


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


def _draw_regions(axes: Axes, plane: TrainingSet, learner: Learner) -> None:
    points, pipeline = plane.labelled.samples(), learner.learn(plane)
    margin = np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0) / 20, 1)
    ends = points.min(axis=0) - margin, points.max(axis=0) + margin
    x, y = np.meshgrid(*np.linspace(*ends, _STEPS).T)
    grid = Corpus(np.column_stack([x.ravel(), y.ravel()])).everything()
    scores = pipeline.scores(grid)
    for c in np.unique(pipeline.decide(grid, scores)):
        lead = (scores[:, c] - np.delete(scores, c, axis=1).max(axis=1)).reshape(x.shape)
        if lead.max() > 0:
            region = axes.contourf(x, y, lead, [0, lead.max() * 2], colors=[(COLOURS[c], 0.14)])
            region.set(edgecolor="0.35", linewidth=0.4, antialiased=True)
