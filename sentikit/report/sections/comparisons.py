"""The significance test of each pair of models."""

from math import comb

from sentikit._io.tables import counted
from sentikit.evaluation.significance import LEVEL, PERMUTATIONS
from sentikit.report.blocks import Blocks, Table, table
from sentikit.report.subject import Subject

_TESTS = {
    "mcnemar": "The exact McNemar test: two-sided binomial on wins and losses, without the ties.",
    "sign": "The Cambridge sign test: two-sided binomial, with half of the ties for each side.",
    "permutation": f"A paired permutation test on macro-F1, with {PERMUTATIONS:,} permutations.",
}
_FEW_PAIRS = 28


def section(subject: Subject) -> Blocks:
    results = subject.results
    if not results.standings.comparisons:
        return
    featured = {outcome.id for outcome in subject.compared}
    cells = [
        {o.id for o in results.models.values() if o.name == each.name} for each in subject.featured
    ]
    few = len(results.standings.comparisons) <= _FEW_PAIRS
    shown = [
        pair for pair in results.standings.comparisons if {pair.a, pair.b} in cells
    ]  # As ovr and ovo.
    shown += [
        p
        for p in results.standings.comparisons
        if (few or {p.a, p.b} <= featured) and p not in shown
    ]
    beats = results.standings.beats
    rows = [
        [
            pair.a, pair.b, *map(str, (pair.wins, pair.losses, pair.ties)),
            _p(pair.p), _p(pair.p_adjusted),
            "A" if beats(pair.a, pair.b) else "B" if beats(pair.b, pair.a) else "–",
        ]
        for pair in dict.fromkeys([*shown, *results.standings.comparisons])
    ]  # fmt: skip
    caption = (
        f"{_TESTS[results.plan.test]} A win is an instance that A gets right and B wrong. "
        f"Holm's method adjusts p for {counted(len(rows), 'pair')}; a model is called better "
        f"where the adjusted p is below {LEVEL}."
    )
    if len(rows) < comb(len(results.models.values()), 2):
        caption += (
            " With so many models, each is compared only with the baseline and the leader. The "
            "leader was picked by these same scores, which favours it."
        )
    header = ["A", "B", "Wins", "Losses", "Ties", "p", "Adjusted p", "Better"]
    yield Table("comparisons", caption, table(header, rows, 2), len(shown))


def _p(p: float) -> str:
    return f"{p:.4f}" if p >= 1e-3 else f"{p:.1e}" if p >= 1e-300 else "<1e-300"
