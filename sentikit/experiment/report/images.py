"""Data whose features are pixels: examples, mistakes, and χ² and weights as pixel maps."""

import numpy as np
from matplotlib.colors import Normalize

from sentikit._support.csr import dense
from sentikit._support.types import Floats
from sentikit.classifiers.traits import MANNING
from sentikit.experiment.report.context import Report, is_unsmoothed
from sentikit.experiment.report.mistakes import confident_mistakes
from sentikit.features.ranking import chi2, count_tables
from sentikit.pages.blocks import Blocks, Figure, Text
from sentikit.pages.panels import GAP, LETTER, WIDTH, Panels, lines, width

_MOST_CLASSES, _EXAMPLES, _NAME = 12, 3, 20
_HALF = 0.44  # Of an image's width, where 1 is the distance to the next.
_GREY, _SIGNED = "Greys", "RdBu_r"
_SCALE = "Each map has its own colour scale."


def examples(report: Report) -> Blocks:
    """Show the first few images of each class, and which pixels χ² ties to it."""
    corpus, labels = report.result.corpus, report.labels[:_MOST_CLASSES]
    if report.instance != "image" or corpus is None or corpus.y.ndim == 2:
        return
    train = corpus.training()
    X = dense(train.labelled.samples(), "a picture")
    firsts = [X[train.y == c][: 1 if report.brief else _EXAMPLES] for c in range(len(labels))]
    if not (depth := min(map(len, firsts))):
        return
    images = np.array([own[i] for i in range(depth) for own in firsts])
    panels = _strips(report, {"": images}, labels, _GREY)
    alt = "A grid of example images, with a column for each class."
    yield Figure("examples", "Examples of each class.", alt, panels)
    if report.brief:
        return
    tables = count_tables(X, train.y, len(train.classes), "chi2")
    cells = map(tables.cells, range(len(labels)))
    maps = np.array([chi2(A, B, C, D) * np.sign(A * D - B * C) for A, B, C, D in cells])
    yield Text(
        f"χ² {report.cite(MANNING)} measures how well one pixel tells a class from the rest, once "
        "its values are cut in two at the best decile. These maps only describe the data."
    )
    caption = (
        "χ² for each pixel and class. Red marks a pixel that is darker in that class, and blue one "
        f"that is lighter; the stronger the colour, the higher χ². {_SCALE}"
    )
    alt = "A map of the pixels for each class, coloured by χ²."
    yield Figure("chi2-maps", caption, alt, _strips(report, {"": maps}, labels, _SIGNED))


def weights(report: Report) -> Blocks:
    """Draw the weights of each model that has one for each pixel."""
    pixels, rows = [column.name for column in report.data.columns], dict[str, Floats]()
    for model, own in report.weights.items() if report.instance == "image" else ():
        if {*own.terms} <= {*pixels} and not is_unsmoothed(model):
            maps = np.zeros((len(own.labels), len(pixels)))
            maps[:, [pixels.index(term) for term in own.terms]] = own.values
            rows[report.title(model)] = maps[:_MOST_CLASSES]
    if rows:
        refitted = ", refitted on all the data" if report.split.n_folds > 1 else ""
        yield Text("The weights show where a linear model looks for each class.")
        caption = (
            f"The weights of each linear model{refitted}. Ink counts for the class on a red pixel, "
            f"and against it on a blue one. {_SCALE}"
        )
        alt = "A map of the pixels for each model and class, coloured by weight."
        panels = _strips(report, rows, report.labels[:_MOST_CLASSES], _SIGNED)
        yield Figure("weight-maps", caption, alt, panels)


def mistakes(report: Report) -> Blocks:
    corpus, best = report.result.corpus, report.best
    places = [mistake.place for mistake in confident_mistakes(report)]
    if report.instance != "image" or corpus is None or not places:
        return
    images = dense(corpus.samples[report.split.tested[places]], "a picture")
    names = [f"{report.label(report.truth, i)} → {report.label(best.predicted, i)}" for i in places]
    yield Text(f"The most confident mistakes show what misleads {report.phrase(best)}.")
    caption = "The most confident mistakes, from each class in turn: true class → predicted class."
    alt = "A row of the images that were misread."
    yield Figure("mistakes", caption, alt, _strips(report, {"": images}, names, _GREY))


def _strips(report: Report, strips: dict[str, Floats], names: list[str], colours: str) -> Panels:
    """Draw each titled strip of images as a panel, in rows that have an image for each name."""
    shape, across = report.data.image_shape, len(names)
    assert shape is not None
    room = max(0.62, LETTER * min(max(map(width, names)), _NAME))
    down, widest = max(map(len, strips.values())) // across, min(room * across + 2 * GAP, WIDTH)
    letters = int(widest / across / LETTER) + 1
    below = 0.08 + 0.13 * max(len(lines(name, letters)) for name in names)
    panels = Panels(len(strips), 1, down / across, left=GAP, below=below, widest=widest)
    for title, images in strips.items():
        axes = panels.panel(title)
        for number, image in enumerate(images):
            (y, x), most = divmod(number, across), abs(image).max() or 1
            scale = Normalize(-most if colours == _SIGNED else 0, most)
            box = x - _HALF, x + _HALF, y + _HALF, y - _HALF
            axes.imshow(image.reshape(shape), colours, scale, interpolation="nearest", extent=box)
        axes.set_xticks(range(across), [panels.lettering.wrap(name, letters) for name in names])
        axes.set(xlim=(-0.5, across - 0.5), ylim=(down - 0.5, -0.5), yticks=[], frame_on=False)
        axes.tick_params(length=0)
    return panels
