"""The gist of some results in words: the table of scores, who won, and what was chosen."""

from collections import Counter

from sentikit._io.tables import TextTable, figure, percent
from sentikit.evaluation import significance
from sentikit.evaluation.results import Results
from sentikit.training.spec import worded

_TEST_NAMES = {"mcnemar": "exact McNemar", "sign": "sign", "permutation": "permutation"}


def verdict(results: Results) -> str:
    """Say who won, if the test supports it."""
    if len(results.outcomes) == 1:
        return "Only the baseline was run."
    test = f"{_TEST_NAMES[results.plan.significance]} test, Holm-adjusted"
    if results.winner:
        rest = "every other model" if results.outcomes[2:] else results.runner_up
        said = f"{results.winner} beats {rest} ({test} p < {significance.LEVEL})."
    else:
        close = results.contenders
        named = ", ".join(close[:3]) + (f" and {len(close) - 3} more" if close[3:] else "")
        said = (
            f"No clear winner: {results.leader} scores highest, but is not shown to beat {named} "
            f"({test} p ≥ {significance.LEVEL})."
        )
    optimistic = " The best cell of a grid is optimistic: --tune gives an honest figure."
    return said + optimistic * any(outcome.varied for outcome in results.outcomes)


def choices(results: Results) -> list[str]:
    """Say what tuning or auto chose, and in how many folds."""
    lines = []
    for outcome in results.outcomes:
        chosen = Counter(worded(fit.chosen) for fit in outcome.diagnostics if fit.chosen)
        times = [
            f"{choice} (in {n} of {len(outcome.diagnostics)})" for choice, n in chosen.most_common()
        ]
        if chosen:
            listed = "; ".join(times if len(outcome.diagnostics) > 1 else chosen)
            lines.append(f"{outcome.id} chose {listed}.")
    return lines


def scores_table(results: Results) -> TextTable:
    """Return the headline scores."""
    several, rows = results.data.multilabel, []
    for outcome in results.outcomes:
        own = results.scores[outcome.id]
        mark = " (baseline)" if outcome.role == "baseline" else ""
        mark += " (not converged)" if outcome.converged is False else ""
        interval = "–".join(f"{100 * end:.1f}" for end in own["accuracy_interval"])
        last = own["micro"]["f1"] if several else own["roc_auc"]
        numbers = percent(own["accuracy"]), interval, figure(own["macro"]["f1"]), figure(last)
        beta = [figure(results.f_beta(outcome.id))] if results.plan.f_beta else []
        rows.append([outcome.id + mark, *numbers, *beta])
    header = ["Model", "Subset accuracy" if several else "Accuracy", "95% interval", "Macro-F1"]
    header += ["Micro-F1" if several else "ROC AUC"]
    header += [f"F{results.plan.f_beta:g}"] if results.plan.f_beta else []
    return TextTable(header, rows, "l" + "r" * (len(header) - 1))


def closest_pair(results: Results) -> list[str]:
    """Give the test between the two best, if there are two."""
    return [
        f"{pair.a} against {pair.b}: {pair.wins:,} wins, {pair.losses:,} losses and "
        f"{pair.ties:,} ties; p = {pair.p:.2g}, adjusted {pair.p_adjusted:.2g}."
        for pair in results.comparisons
        if {pair.a, pair.b} == {results.leader, results.runner_up}
    ]
