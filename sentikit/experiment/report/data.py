"""The data: its size, the terms that go with each class, and which classes are separable."""

from collections.abc import Iterator, Mapping
from statistics import median_low

from sentikit._support.display import counted, listed
from sentikit.classifiers.traits import MANNING
from sentikit.errors import InputError
from sentikit.experiment.report.context import Report
from sentikit.explore.separability import Separability, separability
from sentikit.features.chain import learn_features
from sentikit.features.settings import FeatureSettings
from sentikit.pages.blocks import Blocks, Table, Text, in_turn, table
from sentikit.pages.paths import without_folders

_MEASURES = {"chi2": "χ²", "mi": "mutual information (MI)"}
# Past these, the linear programmes take more than a few seconds.
_MOST_ROWS, _MOST_WORK = 5_000, 1_500_000  # Work is instances × features × classes.
_MOST_FOR_PAIRS, _MOST_FOR_MAP = 12, 10  # Classes, and features.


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
        yield f"The data also has {counted(data.n_unlabelled, f'unlabelled {noun}')}."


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
        order = " in another order" if chi2 != mi else ""
        columns = {f"By χ²; MI picks the same {report.noun}s{order}": chi2}
    rows = [
        [label, *(" · ".join(terms) for terms in own)]
        for label, *own in zip(evaluation.labels, *columns.values(), strict=True)
    ]
    caption = (
        f"Each class's top {report.noun}s by χ² and mutual information (MI) "
        f"{report.cite(MANNING)}. This ranking describes all the "
        f"{'training ' if evaluation.data.n_test else ''}data; no model uses it."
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
            order = " in another order" if terms != shown else ""
            yield Text(f"Ranking by {_MEASURES[by]} gives the same {report.noun}s{order}.")
            return
        caption, cells = f"The top {report.noun}s by {_MEASURES[by]}.", ranking._table()
        header = ["Class", report.noun.title(), *cells.header[2:]]
        length = 20 if report.noun == "term" else 10
        rows = in_turn(cells.rows, 0) if cells.rows[length:] else cells.rows
        yield Table(f"ranking-{by}", caption, table(header, rows, 2), length)
        shown = terms


def separable(report: Report) -> Blocks:
    data, n_classes = report.evaluation.data, len(report.evaluation.labels)
    if not data.n_train or any(column.kind == "text" for column in data.columns):
        return
    assert report.evaluation.corpus is not None  # Numbers are never left on a cluster.
    train = report.evaluation.corpus.training()
    width = learn_features(train, FeatureSettings()).transform(train.labelled).shape[1]
    if data.n_train > _MOST_ROWS or data.n_train * width * n_classes > _MOST_WORK:
        yield Text("The data is too large to test quickly for linear separability.")
        return
    pairs = 2 < n_classes <= _MOST_FOR_PAIRS and not data.multilabel
    mapped_work = data.n_train * width * (width + 3) // 2 * n_classes
    try:
        found = {"Separable": separability(train, FeatureSettings(), pairs=pairs)}
        plain = found["Separable"]
        if (
            not all(v.separable for v in plain.rest)
            and width <= _MOST_FOR_MAP
            and mapped_work <= _MOST_WORK
        ):
            settings = FeatureSettings(scale=True, map="poly2")
            found["With a degree-2 map"] = separability(train, settings, pairs=pairs)
    except InputError as error:
        yield Text(without_folders(error.problem))
        return
    two_classes = report.positive is not None
    verdict = f"The two classes are {'' if plain.rest[0].separable else 'not '}linearly separable."
    verdict = verdict if two_classes else _separable_in_words(plain)
    yield Text(" ".join([verdict, *plain.notes]), "Separability.")
    yield _separability_table(found, data.n_train, two_classes=two_classes)


def _separable_in_words(found: Separability) -> str:
    yes, no = ([v.classes[0] for v in found.rest if v.separable is side] for side in (True, False))
    text = f"{'Every' if yes else 'No'} class is linearly separable from the rest."
    if yes and no:
        text = f"Taking one class against the rest, a hyperplane separates {listed(yes)}"
        text += f", but not {listed(no, last='or')}."
    if stuck := [" from ".join(v.classes) for v in found.pairs if not v.separable]:
        text += f" Within pairs, none separates {listed(stuck, 5, 'or')}."
    elif found.pairs:
        text += f" All {len(found.pairs)} pairs of classes are separable."
    return text


def _separability_table(found: dict[str, Separability], size: int, *, two_classes: bool) -> Table:
    questions = zip(*((*each.rest, *each.pairs) for each in found.values()), strict=True)
    ordered = sorted(questions, key=lambda own: own[0].separable)  # The page may cut the last.
    rows = []
    for own in ordered:
        answers = ("yes" if verdict.separable else "no" for verdict in own)
        rows.append([*(*own[0].classes, "the rest")[:2], *answers, f"{own[0].violation:.4g}"])
    caption = (
        f"Linear separability of {size:,} instances, by linear programming. The violation is "
        "the least total hinge loss of any hyperplane in the given features."
    )
    header = ["Class", "Against", *found, "Violation"]
    cells = table(header, rows[:1] if two_classes else rows, len(header) - 1)
    inseparable = sum(not own[0].separable for own in ordered)
    return Table("separability", caption, cells, 6 if len(rows) <= 6 else min(inseparable or 3, 15))
