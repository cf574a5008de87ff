"""The data, and the terms or features that go with each class by χ² and by mutual information."""

from collections.abc import Iterator, Mapping
from statistics import median_low

from sentikit._support.display import counted, listed
from sentikit.classifiers.traits import MANNING
from sentikit.experiment.report.context import Report
from sentikit.pages.blocks import Blocks, Table, Text, table
from sentikit.pages.paths import without_folders

_MEASURES = {"chi2": "χ²", "mi": "mutual information (MI)"}


def description(report: Report) -> Blocks:
    yield Text(" ".join(_sentences(report)))


def _sentences(report: Report) -> Iterator[str]:
    evaluation, data = report.evaluation, report.evaluation.data
    noun, name = report.instance, without_folders(data.name)
    each = "" if noun == "text" else f", each with {counted(len(data.columns), 'feature')}"
    if data.image_shape:
        each = ", each of {} × {} grey pixels".format(*data.image_shape)
    if data.n_test:
        if data.n_train:
            size = counted(data.n_train, noun)
            yield f"The training part, from {name}, has {size}{each}: {_sizes(data.classes)}."
        source = without_folders(data.test_name)
        part = "The test part" if source in ("", name) else f"The test part, from {source},"
        yield f"{part} has {counted(data.n_test, noun)}: {_sizes(data.test_classes)}."
    else:
        yield f"The dataset {name} has {counted(data.n_train, noun)}{each}."
        yield f"Its classes, with their sizes, are {_sizes(data.classes)}."
    if data.kind == "text" and evaluation.corpus is not None:
        texts = evaluation.corpus.samples[: data.n_train + data.n_test]
        yield f"The median text has {counted(median_low(map(len, texts)), 'character')}."
    if data.multilabel:
        yield "An instance may have several labels."
    if rules := data.reading.get("relabel"):
        changes = [
            f"{old} became {new}" if new else f"{old} was dropped" for old, new in rules.items()
        ]
        yield f"The original labels were changed first: {listed(changes, 12)}."
    if evaluation.positive is not None:
        yield f"The positive class is {evaluation.positive}."
    if data.n_unlabelled:
        yield f"It also has {counted(data.n_unlabelled, f'unlabelled {noun}')}."


def _sizes(classes: Mapping[str, int]) -> str:
    return listed([f"{label} ({size:,})" for label, size in classes.items()]) or "none"


def top_terms(report: Report) -> Blocks:
    """Show each class's best terms: in one column, if both measures pick the same ones."""
    if not report.rankings or report.instance == "image":
        return
    evaluation, most = report.evaluation, 8 if report.noun == "term" else 3
    chi2, mi = (
        [[t.wording for t in ranking if t.label == label][:most] for label in evaluation.labels]
        for ranking in report.rankings.values()
    )
    columns = {"By χ²": chi2, "By MI": mi}
    if list(map(set, chi2)) == list(map(set, mi)):
        order = " in another order" * (chi2 != mi)
        columns = {f"By χ²; MI picks the same {report.noun}s{order}": chi2}
    rows = [
        [label, *(" · ".join(terms) for terms in own)]
        for label, *own in zip(evaluation.labels, *columns.values(), strict=True)
    ]
    caption = (
        f"Each class's top {report.noun}s by χ² and mutual information (MI) "
        f"{report.cite(MANNING)}. This ranking describes all the "
        f"{'training ' * (evaluation.data.n_test > 0)}data; no model uses it."
    )
    if report.noun != "term":
        caption += " Each number is cut in two at the decile that scores highest."
    yield Table(
        f"top-{report.noun}s", caption, table(["Class", *columns], rows, 1 + len(columns)), 10
    )


def rankings(report: Report) -> Blocks:
    """Give the counts behind the rankings. A second table must hold other terms than the first."""
    if report.rankings:
        yield Text(
            f"χ² and MI are computed from four counts. A counts the instances with the class and "
            f"the {report.noun}, B those with the {report.noun} alone, C those with the class "
            "alone, and D the rest. χ² has no continuity correction."
        )
    shown: list[tuple[str, str]] = []
    for by, ranking in report.rankings.items():
        terms = [(term.label, term.wording) for term in ranking]
        if set(terms) <= set(shown):
            order = " in another order" * (terms != shown)
            yield Text(f"Ranking by {_MEASURES[by]} gives the same {report.noun}s{order}.")
            return
        caption = f"The top {report.noun}s by {_MEASURES[by]}."
        yield Table(f"ranking-{by}", caption, ranking._table(), 10 if report.noun != "term" else 20)
        shown = terms
