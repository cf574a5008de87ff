"""The title and the summary: what was done, what won, and why."""

from sentikit._support.display import counted, listed, p_value, percent
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.testing import TESTS, split_phrase
from sentikit.experiment.significance import LEVEL
from sentikit.pages.blocks import Blocks, Text
from sentikit.pages.paths import without_folders

_TERMS, _NAMED = 3, 4


def default_title(report: Report) -> str:
    """Return the title of a report that was given none."""
    opening = "Comparing classifiers" if len(report.models) > 1 else "Evaluating a classifier"
    return f"{opening} on {without_folders(report.evaluation.data.name)}"


def summary(report: Report) -> Blocks:
    sentences = [_task(report), _best(report), _verdict(report), _evidence(report)]
    yield Text(" ".join(filter(None, sentences)))


def _verdict(report: Report) -> str:
    """Say which of the best model's leads the significance test supports."""
    evaluation, best = report.evaluation, report.best
    standings, test = evaluation.standings, TESTS[evaluation.plan.test][0]
    others = [id for id in standings.ranked if id != best.id]
    if not others:
        return "Only the baseline was run."
    subject = f"{report.subject(best)} is" if _tied(report) else "It is"
    if standings.merits[best.id] < standings.merits[standings.baseline]:
        if standings.beats(standings.baseline, best.id):
            return f"{subject} significantly worse than that baseline ({test})."
        return f"{subject} worse than that baseline, though not significantly ({test})."
    beaten = [report.names[id].phrase for id in others if standings.beats(best.id, id)]
    if level := [report.names[id].phrase for id in others if not standings.beats(best.id, id)]:
        whom = listed(beaten) if len(beaten) <= _NAMED else f"{len(beaten):,} of the others"
        claim = (
            f"significantly better than {whom}, but not" if beaten else "not significantly better"
        )
        ending = ", so there is no clear winner" if report.models[1:] else ""
        rivals = listed(level, 2, "or")
        return f"{subject} {claim} than {rivals} ({test}, adjusted p ≥ {LEVEL}){ending}."
    pairs = [pair for id in others if (pair := standings.between(best.id, id))]
    p = p_value(max(pair.p_adjusted for pair in pairs), "adjusted p")
    if len(others) == 1:
        return f"{subject} significantly better than the baseline ({test}, {p})."
    return f"{subject} significantly better than every other model ({test}, largest {p})."


def _task(report: Report) -> str:
    data, labels = report.evaluation.data, report.evaluation.labels
    kinds = len({model.name if model.varied else model.id for model in report.models})
    aim = f"compares {kinds} classifiers" if kinds > 1 else f"tests {report.phrase(report.best)}"
    if kinds < len(report.models):
        aim = f"compares {len(report.models)} variants of {counted(kinds, 'classifier')}"
    task = f"as {listed(labels, last='or')}"
    if data.multilabel or len(labels) > 5:
        task = f"with {'any' if data.multilabel else 'one'} of {len(labels):,} classes"
    size = (
        f"whose {report.instance}s are" if data.n_test else counted(data.n_train, report.instance)
    )
    name = without_folders(data.name)
    return f"This report {aim} on {name}, {size} labelled {task}, using {split_phrase(report)}."


def _best(report: Report) -> str:
    best, metric, score = report.best, report.metric, report.score(report.best)
    if best is not report.baseline:
        baseline = report.score(report.baseline)
        score += f", against {baseline} for giving the training part's commonest answer"
    if len(report.models) == 1:
        return f"Its {metric} is {score}."
    highest = "lowest" if report.evaluation.plan.ranked_by == "mae" else "highest"
    names = listed([report.subject(best), *(tied := _tied(report))], 3)
    among = " of them" if report.evaluation.standings.ranked[0] == report.baseline.id else ""
    return f"{names} {'tie for' if tied else 'has'} the {highest} {metric}{among}, {score}."


def _tied(report: Report) -> list[str]:
    """Name the models that score just as the best does."""
    merits, best = report.evaluation.standings.merits, report.best
    level = (m for m in report.models if m is not best and merits[m.id] == merits[best.id])
    return [report.phrase(model) for model in level]


def _evidence(report: Report) -> str:
    """Say what the best model relies on; or with many classes, which it finds hardest."""
    evaluation, weights = report.evaluation, report.weights.get(report.best)
    if weights is not None and evaluation.positive is not None and report.instance != "image":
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
    return f"Its recall is lowest for the class {label}, at {percent(tested[label]['recall'])}."
