"""Data whose features are pixels: examples, mistakes, and χ² and weights as pixel maps."""

from collections.abc import Sequence

import numpy as np

from sentikit._support.csr import dense
from sentikit._support.types import Floats
from sentikit.classifiers.traits import MANNING
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.experiment.report.mistakes import confident_mistakes
from sentikit.features.ranking import chi2, count_tables
from sentikit.pages.blocks import Blocks, Figure, Text
from sentikit.pages.lettering import width, wrapped
from sentikit.pages.panels import LETTER, WIDTH, Panels

_MOST_CLASSES, _EXAMPLES, _NAME = 12, 3, 20
_STEP = 1.15  # From one image to the next, in widths.


def examples(report: Report) -> Blocks:
    """Show the first few images of each class, and which pixels χ² ties to it."""
    corpus, labels = report.evaluation.corpus, report.evaluation.labels[:_MOST_CLASSES]
    if report.instance != "image" or corpus is None or corpus.y.ndim == 2:
        return
    train = corpus.training()
    X = dense(train.labelled.samples(), "a picture")
    firsts = [X[train.y == c][: 1 if report.brief else _EXAMPLES] for c in range(len(labels))]
    if not (depth := min(map(len, firsts))):
        return
    rows = [("", [images[i] for images in firsts]) for i in range(depth)]
    alt = "A grid of example images, with a column for each class."
    yield Figure("examples", "Examples of each class.", alt, _grid(report, rows, labels))
    if report.brief:
        return
    tables = count_tables(X, train.y, len(train.classes), "chi2")
    cells = map(tables.cells, range(len(labels)))
    maps = [chi2(A, B, C, D) * np.sign(A * D - B * C) for A, B, C, D in cells]
    yield Text(
        f"χ² {report.cite(MANNING)} measures how well one pixel tells a class from the rest, once "
        "its values are cut in two at the best decile. These maps only describe the data."
    )
    caption = (
        "χ² for each pixel and class. Red marks a pixel that is darker in that class, and blue one "
        "that is lighter. The strongest colour stands for the value on the left."
    )
    alt = "A map of the pixels for each class, coloured by χ²."
    yield Figure("chi2-maps", caption, alt, _grid(report, [("χ²", maps)], labels, signed=True))


def weights(report: Report) -> Blocks:
    """Draw the weights of each model that has one for each pixel."""
    evaluation = report.evaluation
    pixels, rows = [column.name for column in evaluation.data.columns], []
    for model, own in report.weights.items() if report.instance == "image" else ():
        if {*own.terms} <= {*pixels} and not is_unsmoothed(model):
            maps = np.zeros((len(own.labels), len(pixels)))
            maps[:, [pixels.index(term) for term in own.terms]] = own.values
            rows.append((report.title(model), list(maps[:_MOST_CLASSES])))
    if rows:
        refitted = ", refitted on all the data" if evaluation.split.n_folds > 1 else ""
        yield Text("A linear model has a weight for each pixel and class, which can be drawn.")
        caption = (
            f"The weights of each linear model{refitted}. Ink counts for the class on a red pixel, "
            "and against it on a blue one. The strongest colour stands for the value on the left."
        )
        alt = "A map of the pixels for each model and class, coloured by weight."
        panels = _grid(report, rows, evaluation.labels[:_MOST_CLASSES], signed=True)
        yield Figure("weight-maps", caption, alt, panels)


def mistakes(report: Report) -> Blocks:
    evaluation, best = report.evaluation, report.best
    places = [mistake.place for mistake in confident_mistakes(report)]
    if report.instance != "image" or evaluation.corpus is None or not places:
        return
    images = dense(evaluation.corpus.samples[evaluation.split.tested[places]], "a picture")
    names = [
        f"{report.label(evaluation.truth, i)} → {report.label(best.predicted, i)}" for i in places
    ]
    yield Text(f"The most confident mistakes show what misleads {report.phrase(best)}.")
    caption = "The most confident mistakes, from each class in turn: true class → predicted class."
    alt = "A row of the images that were misread."
    yield Figure("mistakes", caption, alt, _grid(report, [("", list(images))], names))


def _grid(
    report: Report, rows: Sequence[tuple[str, list[Floats]]], columns: Sequence[str],
    *, signed: bool = False,
) -> Panels:  # fmt: skip
    """Draw named `rows` of images over the names of their `columns`. A row has one colour scale."""
    shape, left = report.evaluation.data.image_shape, _NAME * LETTER if signed else 0.12
    assert shape is not None
    room = max(0.58, LETTER * min(max(map(width, columns)), _NAME))
    widest = min(left + room * len(columns) + 0.12, WIDTH)
    panels = Panels(1, shape=len(rows) / len(columns), left=left, below=0.4, widest=widest)
    axes, names = panels.panel(""), []
    for y, (name, images) in enumerate(rows):
        most = float(np.max(np.abs(images))) or 1
        for x, image in enumerate(images):
            edges = x * _STEP - 0.5, x * _STEP + 0.5, y * _STEP + 0.5, y * _STEP - 0.5
            axes.imshow(
                image.reshape(shape), "RdBu_r" if signed else "Greys", vmin=-most if signed else 0,
                vmax=most, extent=edges, aspect="auto", interpolation="nearest",
            )  # fmt: skip
        lines = panels.lettering.fit_all(wrapped(name, _NAME), _NAME)
        names.append("\n".join([*lines, f"{float(f'{most:.3g}'):,g}"]) if signed else "")
    letters = int(panels.side / len(columns) / LETTER) + 1
    below = ("\n".join(panels.lettering.fit_all(wrapped(c, letters), letters)) for c in columns)
    axes.set_xticks(np.arange(len(columns)) * _STEP, list(below))
    axes.set_yticks(np.arange(len(rows)) * _STEP, names)
    axes.set_xlim(-_STEP / 2, (len(columns) - 0.5) * _STEP)
    axes.set_ylim((len(rows) - 0.5) * _STEP, -_STEP / 2)
    axes.set_frame_on(False)
    axes.tick_params(length=0)
    return panels
