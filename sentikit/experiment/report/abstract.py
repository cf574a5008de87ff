"""The title and the summary: what was done, what won, and why."""

from sentikit._support.display import counted, p_value, percent
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import capitalised
from sentikit.experiment.report.testing import TESTS, split_phrase
from sentikit.experiment.significance import LEVEL
from sentikit.pages.blocks import Blocks, Text, listed
from sentikit.pages.paths import without_folders

_TERMS, _NAMED = 3, 4


def default_title(report: Report) -> str:
    """Return the title of a report that was given none."""
    opening = "Comparing classifiers" if len(report.models) > 1 else "Evaluating a classifier"
    return f"{opening} on {without_folders(report.evaluation.data.name)}"


def summary(report: Report) -> Blocks:
    sentences = [_task(report), _best(report), verdict(report), _evidence(report)]
    yield Text(" ".join(filter(None, sentences)))


def verdict(report: Report) -> str:
    """Say which of the best model's leads the significance test supports."""
    evaluation, best = report.evaluation, report.best
    standings, test = evaluation.standings, TESTS[evaluation.plan.test][0]
    others = [id for id in standings.ranked if id != best.id]
    if not others:
        return "Only the baseline was run."
    level = [report.names[id].phrase for id in others if not standings.beats(best.id, id)]
    subject = f"{capitalised(report.phrase(best))} is" if _tied(report) else "It is"
    if level:
        beaten = [report.names[id].phrase for id in others if standings.beats(best.id, id)]
        whom = listed(beaten) if len(beaten) <= _NAMED else f"{len(beaten):,} of the others"
        claim = (
            f"significantly better than {whom}, but not" if beaten else "not significantly better"
        )
        return (
            f"{subject} {claim} than {listed(level, 2, 'or')} ({test}, adjusted "
            f"p ≥ {LEVEL}){', so there is no clear winner' * (len(report.models) > 1)}."
        )
    pairs = [pair for id in others if (pair := standings.between(best.id, id))]
    p = p_value(max(pair.p_adjusted for pair in pairs), "adjusted p")
    if len(others) == 1:
        return f"{subject} significantly better than the baseline ({test}, {p})."
    return f"{subject} significantly better than every other model ({test}, largest {p})."


def _task(report: Report) -> str:
    evaluation, data = report.evaluation, report.evaluation.data
    kinds = len({model.name if model.varied else model.id for model in report.models})
    compares = (
        f"compares {kinds} classifiers" if kinds > 1 else f"tests {report.phrase(report.best)}"
    )
    if kinds < len(report.models):
        compares = f"compares {len(report.models)} variants of {counted(kinds, 'classifier')}"
    instances = counted(data.n_train + data.n_test, "text" if data.kind == "text" else "instance")
    labels = evaluation.labels
    task = f"as {listed(labels, last='or')}"
    if data.multilabel or len(labels) > 5:
        task = f"with {'any' if data.multilabel else 'one'} of {len(labels):,} classes"
    return (
        f"This report {compares} on {without_folders(data.name)}, {instances} labelled {task}, "
        f"using {split_phrase(report)}."
    )


def _best(report: Report) -> str:
    best, metric, score = report.best, report.metric, report.score(report.best)
    against = f", against {report.score(report.baseline)} for always giving the commonest answer"
    if len(report.models) == 1:
        return f"Its {metric} is {score}{against * (best is not report.baseline)}."
    highest = "lowest" if report.evaluation.plan.ranked_by == "mae" else "highest"
    tied = _tied(report)
    names = capitalised(listed([report.phrase(best), *tied], 3))
    return f"{names} {'tie for' if tied else 'has'} the {highest} {metric}, {score}{against}."


def _tied(report: Report) -> list[str]:
    """Name the models that score just as the best does."""
    merits, best = report.evaluation.standings.merits, report.best
    level = (m for m in report.models if m is not best and merits[m.id] == merits[best.id])
    return [report.phrase(model) for model in level]


def _evidence(report: Report) -> str:
    """Say what the best model relies on; or with many classes, which it finds hardest."""
    evaluation, weights = report.evaluation, report.weights.get(report.best)
    if weights is not None and evaluation.positive is not None:
        tops = {label: weights.top(label, _TERMS) for label in weights.labels}
        parts = [
            f"{listed([f'“{term}”' for term, _ in top])} for {label}"
            for label, top in tops.items()
            if top
        ]
        return f"Its heaviest {report.noun}s are {', and '.join(parts)}." if parts else ""
    by_class = evaluation[report.best.id]["per_class"].items()
    tested = {label: own for label, own in by_class if own["support"]}
    label = min(tested, key=lambda label: tested[label]["recall"], default=None)
    if label is None or tested[label]["recall"] == 1 or report.best is report.baseline:
        return ""
    return f"Its weakest class is {label}, of which it finds {percent(tested[label]['recall'])}."
