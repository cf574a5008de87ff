"""Where the best model errs: its error rate by length, negation, contrast and confidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import fisher_exact

from sentikit._support.display import listed, p_value, percent
from sentikit._support.types import Array, Bools
from sentikit.experiment.report.confidence import confidence_of
from sentikit.experiment.report.context import Report
from sentikit.experiment.report.model_names import capitalised
from sentikit.experiment.significance import LEVEL, holm
from sentikit.pages.blocks import Blocks, Table, Text, table
from sentikit.text.negation import Scope
from sentikit.text.tokeniser import Tokeniser

_FEWEST = 10  # In a group whose error rate is worth giving.


@dataclass(frozen=True, eq=False)
class _Factor:
    """A way to group the instances. The test compares the first group with the last."""

    name: str
    groups: dict[str, Bools]  # By a phrase that can follow an error rate.


def by_factor(report: Report) -> Blocks:
    evaluation = report.evaluation
    wrong = ~report.best.correct(evaluation.truth)[evaluation.split.first_tests]
    factors = [f for f in _factors(report) if min(map(np.sum, f.groups.values())) >= _FEWEST]
    if not factors or wrong.all() or not wrong.any():
        return
    p = holm(np.array([_fisher(wrong, *factor.groups.values()) for factor in factors]))
    findings, rows = [], []
    for factor, own in zip(factors, p, strict=True):
        rates = [f"{percent(wrong[g].mean())} {phrase}" for phrase, g in factor.groups.items()]
        if own < LEVEL:
            findings.append(
                f"The error rate varies with {factor.name}: {rates[0]}, against {rates[-1]} "
                f"({p_value(own, 'adjusted p')})."
            )
        for number, (phrase, group) in enumerate(factor.groups.items()):
            counts = f"{group.sum():,}", f"{wrong[group].sum():,}", percent(wrong[group].mean())
            tested = "" if number else p_value(own, "")
            rows.append([capitalised(factor.name), phrase.removeprefix("for "), *counts, tested])
    if level := [factor.name for factor, own in zip(factors, p, strict=True) if own >= LEVEL]:
        findings.append(f"Differences in error rate by {listed(level)} are not significant.")
    yield Text(" ".join(findings))
    if not report.brief:
        caption = (
            f"Errors of {report.phrase(report.best)}, by one factor at a time. Fisher's exact test "
            "compares each factor's first and last groups, with Holm's adjustment."
        )
        if len(wrong) < len(evaluation.ids):
            caption += " Copies and repeats count once."
        header = ["Factor", "Group", "Size", "Errors", "Error rate", "Adjusted p"]
        yield Table("error-rates", caption, table(header, rows, 2))


def _factors(report: Report) -> Iterator[_Factor]:
    evaluation, best = report.evaluation, report.best
    once = evaluation.split.first_tests
    if evaluation.data.kind == "text" and evaluation.corpus is not None:
        texts = [evaluation.corpus.samples[row] for row in evaluation.split.tested[once].tolist()]
        words, negations, buts = _count(texts)
        low, high = np.quantile(words, [1 / 3, 2 / 3], method="lower").astype(int)
        names = f"up to {low:,}", f"{low + 1:,} to {high:,}", f"over {high:,}"
        yield _thirds("length", words, [f"for texts of {name} words" for name in names])
        for name, counts in (("negation", negations), ("“but”", buts)):
            yield _Factor(name, {f"without {name}": counts == 0, f"with {name}": counts > 0})
            if np.median(counts) >= 2:  # Nearly every long text has some, so compare their rates.
                names = "lowest", "middle", "highest"
                phrases = [f"for the third with the {each} rate" for each in names]
                yield _thirds(f"rate of {name}", counts / np.maximum(words, 1), phrases)
    if best in report.scored and not evaluation.data.multilabel:
        names = "least confident", "middle", "most confident"
        sureness = confidence_of(best, report.scored[best])[once]
        yield _thirds("confidence", sureness, [f"for the {name} third" for name in names])


def _count(texts: list[str]) -> list[Array]:
    """Count each text's words, its negators such as "not" and "never", and its "but"s."""
    tokeniser = Tokeniser()
    tokens = tokeniser.tokenise(texts, sort=False)
    words, ids = np.array(tokens.words, object), np.concatenate(tokens.chunks)
    scope, ends = Scope.of(tokens.words, tokeniser.version), np.flatnonzero(ids == 0)
    is_word = (scope.markable | (words == "but")) & (words != "n't") & (words != "")
    starts = np.append(0, ends[:-1] + 1)
    kinds = is_word, scope.opens, words == "but"
    return [np.add.reduceat(kind[ids], starts, dtype=np.int32) for kind in kinds]


def _thirds(name: str, values: Array, phrases: list[str]) -> _Factor:
    third = np.searchsorted(np.quantile(values, [1 / 3, 2 / 3], method="lower"), values)
    return _Factor(name, {phrase: third == number for number, phrase in enumerate(phrases)})


def _fisher(wrong: Bools, *groups: Bools) -> float:
    counts = [[wrong[group].sum(), (~wrong)[group].sum()] for group in (groups[0], groups[-1])]
    return float(fisher_exact(counts).pvalue)
