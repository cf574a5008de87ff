"""An evaluation in words and small tables, as the terminal shows it."""

from collections import Counter
from itertools import combinations

from sentikit._support.display import TextTable, counted, figure, p_value, percent, rounded, wrapped
from sentikit.experiment.evaluation import Evaluation
from sentikit.experiment.significance import LEVEL
from sentikit.learners.metrics import METRIC_NAMES
from sentikit.learners.spec import worded

_TEST_NAMES = {"mcnemar": "exact McNemar", "sign": "sign", "permutation": "permutation"}
_MOST_PAIRS = 10
_MOST_CLASSES = 12  # In a confusion matrix that fits a terminal.


def summary(result: Evaluation) -> str:
    """Return all that `sentikit evaluate` prints."""
    data = result.data
    size, classes = counted(data.n_train + data.n_test, "instance"), len(result.labels)
    opening = f"{data.name}: {size}, {counted(classes, 'class')}; {describe_split(result)}."
    parts = [wrapped(opening), scores_table(result).text()]
    models = [id for id, own in result.models.items() if not own.traits.is_baseline]
    if len(models) == 1:
        parts += [table.text() for table in _by_class(result, models[0])]
    warnings = [f"Warning: {check.message}" for check in result.checks if check.status == "warn"]
    lines = [*pair_tests(result), *choices(result), *warnings]
    parts.append("\n".join([wrapped(verdict(result)), *(wrapped(line, "  ") for line in lines)]))
    return "\n\n".join(parts)


def describe_split(result: Evaluation) -> str:
    """Say in a phrase how the data was divided, and how many labels the models were given."""
    fitted = (own for own in result.models.values() if own.traits.learns)
    labelled = {own.settings.get("labelled") for own in fitted}
    return result.split.describe(labelled.pop() if len(labelled) == 1 else None)


def verdict(result: Evaluation) -> str:
    """Say who won, if the test supports it."""
    standings, metric = result.standings, METRIC_NAMES[result.plan.ranked_by]
    if len(result) == 1:
        return "Only the baseline was run."
    leader, *others = standings.ranked
    test = f"{_TEST_NAMES[result.plan.test]} test, Holm-adjusted"
    best = f"{'lowest' if result.plan.ranked_by == 'mae' else 'highest'} {metric}"
    if tied := [id for id in others if standings.merits[id] == standings.merits[leader]]:
        said = f"No clear winner: {_listed([leader, *tied])} tie for the {best}."
    elif result.winner:
        rest = "every other model" if others[1:] else others[0]
        said = f"{leader} beats {rest} on {metric} ({test} p < {LEVEL})."
    else:
        said = (
            f"No clear winner: {leader} has the {best}, but is not shown to beat "
            f"{_listed(standings.contenders)} ({test} p ≥ {LEVEL})."
        )
    if any(own.varied.keys() - {"labelled"} for own in result.models.values()):
        said += " The best cell of a grid is optimistic: --tune gives an honest figure."
    return said


def choices(result: Evaluation) -> list[str]:
    """Say what tuning or auto chose, and in how many folds."""
    lines = []
    for id, own in result.models.items():
        chosen = Counter(worded(fit.chosen) for fit in own.diagnostics if fit.chosen)
        folds = len(own.diagnostics)
        times = [f"{choice} (in {n} of {folds})" for choice, n in chosen.most_common(3)]
        if len(chosen) == folds > 3:  # As the weights of a blend are.
            times = [f"{next(iter(chosen))} in the first fold; --json gives the others"]
        elif len(chosen) > 3:
            times.append(counted(len(chosen) - 3, "other"))
        if chosen:
            lines.append(f"{id} chose {'; '.join(times if folds > 1 else chosen)}.")
    return lines


def scores_table(result: Evaluation) -> TextTable:
    """Return the headline scores."""
    several, beta, rows = result.data.multilabel, result.plan.f_beta, []
    for id, own in result.models.items():
        scores = result[id]
        mark = " (baseline)" if own.traits.is_baseline else ""
        if own.converged is False:
            mark += " (diverged)" if own.diverged else " (not converged)"
        row = {"Model": id + mark}
        row["Subset accuracy" if several else "Accuracy"] = percent(scores["accuracy"])
        row["95% interval"] = "–".join(rounded(100 * end, 1) for end in scores["accuracy_interval"])
        if rest := scores.get("without_copies"):
            row["Without copies"] = percent(rest["accuracy"]) if rest["instances"] else "–"
        if scores["fold_sd"] is not None:
            row["Fold SD"] = rounded(100 * scores["fold_sd"], 1)
        row["Macro-F1"] = figure(scores["macro"]["f1"])
        if several:
            row["Micro-F1"] = figure(scores["micro"]["f1"])
        elif "mae" in scores and (len(result.labels) > 2 or result.plan.metric == "mae"):
            row |= {"MAE": figure(scores["mae"]), "Quadratic κ": figure(scores["quadratic_kappa"])}
        else:
            row["ROC AUC"] = figure(scores["roc_auc"])
        if beta:
            rates = scores["per_class"][result.positive] if result.positive else scores["macro"]
            row[f"F{beta:g}"] = figure(rates["f_beta"])
        rows.append(row)
    header = list(rows[0])
    return TextTable(header, [list(row.values()) for row in rows], "l".ljust(len(header), "r"))


def pair_tests(result: Evaluation) -> list[str]:
    """Give the test between the two best. If the sign test was asked for, give more pairs."""
    standings, lines = result.standings, []
    ranked = [id for id in standings.ranked if id != standings.baseline]
    if result.plan.test != "sign" or len(ranked) < 2:
        ranked = standings.ranked[:2]
    for better, worse in combinations(ranked, 2):
        if (pair := standings.between(better, worse)) is None:
            continue
        wins, losses = (pair.wins, pair.losses) if pair.a == better else (pair.losses, pair.wins)
        counts = [counted(wins, "win"), counted(losses, "loss"), counted(pair.ties, "tie")]
        tests = f"{p_value(pair.p)}, adjusted {p_value(pair.p_adjusted)}"
        lines.append(f"{better} against {worse}: {_listed(counts)}; {tests}.")
    return lines[:_MOST_PAIRS] + ["--json gives the other pairs."] * (len(lines) > _MOST_PAIRS)


def _by_class(result: Evaluation, id: str) -> list[TextTable]:
    """Return one model's confusion matrix, and its scores for each class."""
    scores, tables = result[id], []
    if scores["confusion"] is not None and len(result.labels) <= _MOST_CLASSES:
        pairs = zip(result.labels, scores["confusion"], strict=True)
        rows = [[label, *(f"{n:,}" for n in counts)] for label, counts in pairs]
        header = ["True \\ predicted", *result.labels]
        tables.append(TextTable(header, rows, "l".ljust(len(header), "r")))
    rows = [
        [label, *(figure(own[k]) for k in ("precision", "recall", "f1")), f"{own['support']:,}"]
        for label, own in list(scores["per_class"].items())[:30]
    ]
    return [*tables, TextTable(["Class", "Precision", "Recall", "F1", "Instances"], rows, "lrrrr")]


def _listed(names: list[str]) -> str:
    *first, last = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"]
    return f"{', '.join(first)} and {last}" if first else last
