"""How the models were tested, and the list of references."""

from collections.abc import Iterator

from sentikit._support.display import listed
from sentikit.classifiers.traits import SCIKIT_LEARN, Reference
from sentikit.experiment.report.context import Report, shared_settings
from sentikit.experiment.report.model_names import as_used, describe
from sentikit.experiment.significance import LEVEL, PERMUTATIONS
from sentikit.pages.blocks import Blocks, Bullets, Formula, Text

_COHEN = Reference(
    "Cohen 1968",
    "Cohen, J. (1968). Weighted kappa: nominal scale agreement with provision for scaled "
    "disagreement or partial credit. Psychological Bulletin 70(4).",
)
_HOLM = Reference(
    "Holm 1979",
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6(2).",
)
_MCNEMAR = Reference(
    "McNemar 1947",
    "McNemar, Q. (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika 12(2).",
)
# Each test's name, and what it does.
TESTS = {
    "mcnemar": ("exact McNemar test", "counts the instances that only one of the two gets right"),
    "sign": ("sign test", "counts each one's wins, and gives each half of the ties"),
    "permutation": ("permutation test", f"swaps their answers at random, {PERMUTATIONS:,} times"),
}
_FOLDS = {
    "stratified": "The folds are random, and keep the classes' proportions.",
    "shuffled": "The folds are random, without regard to class.",
    "round-robin": "Each class's instances are dealt to the folds in turn.",
    "published": "The folds are those published with the data.",
}


def protocol(report: Report) -> Blocks:
    yield Text(" ".join([*_splitting(report), *_metrics(report)]), "Evaluation.")
    if report.evaluation._is_ordinal:
        yield Text(
            "The labels y are numbers, so the mean absolute error (MAE) and quadratic κ "
            f"{report.cite(_COHEN)} measure how far off the answers are. κ is 1 if all are "
            "right, and 0 for chance."
        )
        yield Formula(
            r"\mathrm{MAE} = \mathrm{mean}\; |y - \hat{y}|, \qquad \kappa = 1 - "
            r"\frac{\mathrm{mean}\; (y - \hat{y})^2}{\text{that mean by chance}}"
        )


def split_phrase(report: Report) -> str:
    """Name the way in which the data was divided."""
    split = report.evaluation.split
    if split.kind == "saved":
        return f"{'the new' if split.left_out else 'all the'} instances for testing"
    if split.n_folds == 1:
        trained = f"{_labelled(report) or len(split.trained[0]):,}"
        return f"{trained} instances for training and {len(split.tested):,} for testing"
    if not split.tests_again and len(split.tested) == report.evaluation.data.n_train:
        return f"{split.n_folds}-fold cross-validation"
    return f"{split.n_folds} splits into a training and a test part"


def _labelled(report: Report) -> int | None:
    """Return how many training labels all the models got, if some were hidden."""
    labelled = shared_settings([m for m in report.models if m.traits.learns]).get("labelled")
    return labelled if labelled and labelled < len(report.evaluation.split.trained[0]) else None


def _splitting(report: Report) -> Iterator[str]:
    evaluation, plan, split = report.evaluation, report.evaluation.plan, report.evaluation.split
    yield f"The experiment uses {split_phrase(report)}."
    if split.kind in _FOLDS:
        yield _FOLDS[split.kind]
    elif split.kind == "hold-out":
        kept = plan.split == "stratified" and "group_column" not in evaluation.data.reading
        proportions = ", and keeps the classes' proportions" if kept else ""
        yield f"The test part is held out at random{proportions}."
    elif plan.splitter is not None and split.kind not in ("test", "saved"):
        yield f"The splits come from {split.kind} {report.cite(SCIKIT_LEARN)}."
    group = evaluation.data.reading.get("group_column")
    if group and split.kind in ("grouped", "hold-out"):
        yield f"Instances with the same {group} stay together, in training or in testing."
    if not split.tests_again and len(split.first_tests) < len(split.tested):
        yield "Copies of a text stay together, and intervals and tests count them once."
    if evaluation._can_leak:
        yield "Everything, features included, is learned from the training part alone."
    if labelled := _labelled(report):
        yield f"The models get only {labelled:,} of its {len(split.trained[0]):,} labels."
    for name, values in plan.vary.items():
        used = (as_used(evaluation, name, value) for value in values)
        tried = listed([describe({name: value}, report.noun) for value in used], 8)
        yield f"Variants are run with {tried}."
    for name, values in plan.tune.items():
        tried = listed([describe({name: value}, report.noun) for value in values], 8)
        dev = evaluation.corpus and evaluation.corpus.dev
        yield f"{'The dev part' if dev else 'An inner cross-validation'} chooses between {tried}."


def _metrics(report: Report) -> Iterator[str]:
    evaluation = report.evaluation
    if not report.brief:
        yield (
            "A class's precision P is the share of its predictions that are right, its recall R is "
            "the share of its instances that are found, and F1 = 2PR / (P + R). Macro scores "
            "average over the classes, and micro scores pool their counts."
        )
    if evaluation.data.multilabel:
        yield "Subset accuracy is the share of instances whose labels are all right."
    if len(evaluation) > 1:
        name, working = TESTS[evaluation.plan.test]
        if evaluation.plan.test == "mcnemar":
            name += f" {report.cite(_MCNEMAR)}"
        yield (
            f"Models are ranked by {report.metric}, and compared in pairs by the {name}, which "
            f"{working}. A difference is significant if p < {LEVEL} after adjusting for the number "
            f"of pairs {report.cite(_HOLM)}."
        )


def references(report: Report) -> Blocks:
    items = [Text(in_full) for in_full in sorted(each.in_full for each in report.cited)]
    if citation := report.evaluation.data.citation:
        items.insert(0, Text(f"Data: {citation}"))
    if items:
        yield Bullets(items)
