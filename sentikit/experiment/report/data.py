"""The data: its size, the terms that go with each class, and which classes are separable."""

from collections.abc import Iterator, Mapping
from statistics import median_low

from sentikit._support.display import counted, listed
from sentikit.classifiers.traits import MANNING
from sentikit.errors import InputError
from sentikit.experiment.report.context import Report
from sentikit.explore.separability import Separability, separability
from sentikit.explore.top_terms import Ranking
from sentikit.features.chain import learn_features
from sentikit.features.settings import FeatureSettings
from sentikit.pages.blocks import Blocks, Table, Text, in_turn, table
from sentikit.pages.paths import without_folders

# Past these, the linear programmes take more than a few seconds.
_MOST_ROWS, _MOST_WORK = 5_000, 1_500_000  # Work is instances × features × classes.
_MOST_FOR_PAIRS, _MOST_FOR_MAP = 12, 10  # Classes, and features.


def description(report: Report) -> Blocks:
    yield Text(" ".join(_sentences(report)))


def _sentences(report: Report) -> Iterator[str]:
    data, noun, name = report.data, report.instance, without_folders(report.data.name)
    size = counted(data.n_train, noun)
    if data.image_shape:
        size += ", each of {} × {} grey pixels".format(*data.image_shape)
    elif noun != "text":
        size += f", each with {counted(len(data.columns), 'feature')}"
    if data.n_test:
        if data.n_train:
            yield f"The training part, from {name}, has {size}: {_sizes(data.classes)}."
        source = without_folders(data.test_name)
        part = "The test part" if source in ("", name) else f"The test part, from {source},"
        yield f"{part} has {counted(data.n_test, noun)}: {_sizes(data.test_classes)}."
    else:
        yield f"The dataset {name} has {size}."
        yield f"Its classes, with their sizes, are {_sizes(data.classes)}."
    if noun == "text" and report.result.corpus is not None:
        texts = report.result.corpus.samples[: data.n_train + data.n_test]
        yield f"The median text has {counted(median_low(map(len, texts)), 'character')}."
    if data.multilabel:
        yield "An instance may have several labels."
    if rules := data.reading.get("relabel"):
        changes = [f"{a} became {b}" if b else f"{a} was dropped" for a, b in rules.items()]
        yield f"The original labels were changed first: {listed(changes, 12)}."
    if report.result.positive is not None:
        yield f"The positive class is {report.result.positive}."
    if data.n_unlabelled:
        yield f"The data also has {counted(data.n_unlabelled, f'unlabelled {noun}')}."


def _sizes(classes: Mapping[str, int]) -> str:
    return listed([f"{label} ({size:,})" for label, size in classes.items()]) or "none"


def top_terms(report: Report) -> Blocks:
    """Show each class's best terms: in one column, if both measures pick the same ones."""
    if not report.rankings or report.instance == "image":
        return
    noun, most = report.noun, 8 if report.noun == "term" else 3
    chi2, mi = (
        [[t.wording for t in ranking if t.label == label][:most] for label in report.labels]
        for ranking in report.rankings
    )
    columns = {"By χ²": chi2, "By MI": mi}
    if list(map(set, chi2)) == list(map(set, mi)):
        order = " in another order" if chi2 != mi else ""
        columns = {f"By χ²; MI picks the same {noun}s{order}": chi2}
    by_class = zip(report.labels, *columns.values(), strict=True)
    rows = [[label, *map(" · ".join, own)] for label, *own in by_class]
    caption = (
        f"Each class's top {noun}s by χ² and mutual information (MI) {report.cite(MANNING)}, in "
        f"all the {'training ' if report.data.n_test else ''}data. No model uses this ranking."
    )
    if noun != "term":
        caption += " Each number is cut in two at the decile that scores highest."
    yield Table(f"top-{noun}s", caption, table(["Class", *columns], rows, 1 + len(columns)), 10)


def rankings(report: Report) -> Blocks:
    """Give the counts behind both rankings in one table, since they mostly agree."""
    if not report.rankings:
        return
    chi2, mi = report.rankings
    cells = Ranking(tuple(dict.fromkeys([*chi2, *mi])), chi2.labels)._table()
    yield Text(
        "χ² and MI are computed from four counts. A counts the instances with the class and the "
        f"{report.noun}, B those with the {report.noun} alone, C those with the class alone, and D "
        "the rest. χ² has no continuity correction."
    )
    header, shown = (
        ["Class", report.noun.title(), *cells.header[2:]],
        26 if report.noun == "term" else 10,
    )
    rows = in_turn(cells.rows, lambda row: row[0]) if cells.rows[shown:] else cells.rows
    caption = f"Each class's top {report.noun}s by χ², then any others that MI picks."
    yield Table("ranking", caption, table(header, rows, 2), shown)


def separable(report: Report) -> Blocks:
    """Test each class against the rest, and each pair. If a class fails, add a degree-2 map."""
    data, corpus, n_classes = report.data, report.result.corpus, len(report.labels)
    if corpus is None or not data.n_train or data.has_text:
        return
    train = corpus.training()
    width = learn_features(train, FeatureSettings()).transform(train.labelled).shape[1]
    widest = _MOST_WORK / (data.n_train * n_classes)
    if data.n_train > _MOST_ROWS or width > widest:
        yield Text("The data is too large to test quickly for linear separability.")
        return
    pairs = 2 < n_classes <= _MOST_FOR_PAIRS and not data.multilabel
    can_map = width <= _MOST_FOR_MAP and width * (width + 3) // 2 <= widest
    try:
        plain = separability(train, FeatureSettings(), pairs=pairs)
        found = {"Separable": plain}
        if can_map and not all(verdict.separable for verdict in plain.rest):
            mapped = FeatureSettings(scale=True, map="poly2")
            found["With a degree-2 map"] = separability(train, mapped, pairs=pairs)
    except InputError as error:
        yield Text(without_folders(error.problem))
        return
    yield Text(" ".join([_separable_in_words(report, plain), *plain.notes]), "Separability.")
    yield _separability_table(report, found)


def _separable_in_words(report: Report, found: Separability) -> str:
    yes, no = ([v.classes[0] for v in found.rest if v.separable is side] for side in (True, False))
    if report.positive is not None:
        return f"The two classes are {'' if yes else 'not '}linearly separable."
    text = f"{'Every' if yes else 'No'} class is linearly separable from the rest."
    if yes and no:
        text = f"Taking one class against the rest, a hyperplane separates {listed(yes)}"
        text += f", but not {listed(no, last='or')}."
    if stuck := [" from ".join(v.classes) for v in found.pairs if not v.separable]:
        text += f" Within pairs, none separates {listed(stuck, 5, 'or')}."
    elif found.pairs:
        text += f" All {len(found.pairs)} pairs of classes are separable."
    return text


def _separability_table(report: Report, found: dict[str, Separability]) -> Table:
    """Put the failures first, since the page may have room for no more."""
    questions = zip(*((*each.rest, *each.pairs) for each in found.values()), strict=True)
    rows = []
    for own in sorted(questions, key=lambda own: own[0].separable):
        answers = ("yes" if verdict.separable else "no" for verdict in own)
        rows.append([own[0].classes[0], own[0].against, *answers, f"{own[0].violation:.4g}"])
    caption = (
        f"Linear separability of {report.data.n_train:,} instances, by linear programming. The "
        "violation is the least total hinge loss of any hyperplane in the given features."
    )
    header = ["Class", "Against", *found, "Violation"]
    cells = table(header, rows if report.positive is None else rows[:1], len(header) - 1)
    return Table("separability", caption, cells, 6)
