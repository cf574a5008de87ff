"""The classes in two dimensions, with the regions that each model draws there."""

from dataclasses import dataclass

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
from sentikit.pages.blocks import Blocks, Figure
from sentikit.pages.panels import COLOURS, MARKERS, Panels

_MOST_POINTS, _MOST_NAMED, _STEPS = 500, 10, 120


@dataclass(frozen=True, eq=False)
class _Plane:
    """Instances as points, with their classes and the names of the two axes."""

    points: Floats
    y: Ints
    classes: tuple[str, ...]
    axes: list[str]
    chosen: str


def scatter(report: Report) -> Blocks:
    data = report.evaluation.data
    numbers = sum(column.kind == "number" for column in data.columns)
    if numbers < 2 or data.multilabel or len(data.classes) < 2:
        return
    plane = _plane(report)
    learners = {report.title(m): own for m in report.featured if (own := _for_a_plane(m))}
    panels = Panels(len(learners) or 1, left=0.5)
    for title in learners or [""]:
        axes = panels.panel(title, *plane.axes)
        if learners:
            _draw_regions(axes, plane, learners[title])
        for c, label in enumerate(plane.classes):
            axes.plot(
                *plane.points[plane.y == c].T, MARKERS[c], color=COLOURS[c], markeredgewidth=0,
                markersize=3.2 if len(plane.y) <= 200 else 2.6, label=panels.named(label),
                zorder=3 - np.mean(plane.y == c),  # The rarest class lies on top.
            )  # fmt: skip
        axes.locator_params(nbins=4)
    which = f"{len(plane.y):,} of the {data.n_train:,}" if len(plane.y) < data.n_train else "The"
    largest = f", from the {len(COLOURS)} largest classes," * (len(data.classes) > len(COLOURS))
    regions = (
        " The regions are those of each model fitted to these points in these two dimensions "
        "alone: they show its shape, not the model that was scored."
    )
    caption = f"{which} instances{largest} on {plane.chosen}.{regions * bool(learners)}"
    alt = f"Scatter plots of {plane.axes[1]} against {plane.axes[0]}, coloured by class."
    yield Figure("scatter", caption, alt, panels)


def _plane(report: Report) -> _Plane:
    assert report.evaluation.corpus is not None  # Numbers are never left on a cluster.
    train, data = report.evaluation.corpus.training(), report.evaluation.data
    sizes = np.bincount(train.y)
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(len(COLOURS), np.count_nonzero(sizes))])
    train = with_few_labels(train.part(np.flatnonzero(np.isin(train.y, kept))), _MOST_POINTS, 0)
    y, classes = np.searchsorted(kept, train.y), tuple(train.classes[c] for c in kept)

    places = [j for j, column in enumerate(data.columns) if column.kind == "number"]
    samples = train.labelled.samples()[:, places]
    named = len(places) <= _MOST_NAMED or len(y) < 3
    rows = Corpus(samples.toarray() if named and issparse(samples) else samples).everything()
    numeric = TrainingSet(tuple(data.columns[j] for j in places), classes, rows, y, rows)
    projected = FeatureSettings(scale=data.image_shape is None, reduce=2)
    features = learn_features(numeric, FeatureSettings() if named else projected)
    X = features.transform(rows)
    best = np.sort(count_tables(X, y, len(classes), "chi2").best_first("chi2")[:2])
    chosen = "the two numeric features that χ² ranks highest" if len(places) > 2 else "both numbers"
    reduction = "truncated SVD" if issparse(samples) else "PCA"
    chosen = chosen if named else f"the first two components of {reduction}"
    return _Plane(X[:, best], y, classes, features.names(best), chosen)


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
