"""Which classes a hyperplane can separate, and what the degree-2 map changes."""

from sentikit._support.display import listed
from sentikit.errors import InputError
from sentikit.experiment.report.context import Report
from sentikit.explore.separability import Separability, separability
from sentikit.features.chain import learn_features
from sentikit.features.settings import FeatureSettings
from sentikit.pages.blocks import Blocks, Table, Text, table
from sentikit.pages.paths import without_folders

# Past these, the linear programmes take more than a few seconds.
_MOST_ROWS, _MOST_WORK = 5_000, 1_500_000  # Work is instances × features × classes.
_MOST_FOR_PAIRS, _MOST_FOR_MAP = 12, 10  # Classes, and features.
_SKIPPED = "The data is too large to test quickly for linear separability."


def verdicts(report: Report) -> Blocks:
    data, n_classes = report.evaluation.data, len(report.evaluation.labels)
    if not data.n_train or any(column.kind == "text" for column in data.columns):
        return
    assert report.evaluation.corpus is not None  # Numbers are never left on a cluster.
    train = report.evaluation.corpus.training()
    width = learn_features(train, FeatureSettings()).transform(train.labelled).shape[1]
    if data.n_train > _MOST_ROWS or data.n_train * width * n_classes > _MOST_WORK:
        yield Text(_SKIPPED)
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
    verdict = f"The two classes are {'not ' * (not plain.rest[0].separable)}linearly separable."
    yield Text(
        " ".join([verdict if two_classes else _summary(plain), *plain.notes]), "Separability."
    )
    yield _table(found, data.n_train, two_classes=two_classes)


def _summary(found: Separability) -> str:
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


def _table(found: dict[str, Separability], size: int, *, two_classes: bool) -> Table:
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
