"""The traps that make a result look better, or worse, than it is. One function a check."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from sentikit._types import Ints
from sentikit.errors import some
from sentikit.evaluation.duplicates import NEAR, near_pairs
from sentikit.evaluation.significance import LEVEL

if TYPE_CHECKING:
    from sentikit.evaluation.results import Results

Status: TypeAlias = Literal["pass", "warn", "skip"]
_IMBALANCE = 1.5  # The largest class over the smallest.
_OVERCONFIDENCE = 0.05  # Mean confidence over accuracy.


@dataclass(frozen=True)
class Check:
    """What a check found, and for a warning what to do."""

    name: str
    status: Status
    message: str


def duplicates(result: "Results") -> tuple[Status, str]:
    tested = result.data if result.data.test is None else result.data.test
    saved = [outcome for outcome in result.outcomes if outcome.trained_on]
    if seen := [outcome.id for outcome in saved if outcome.trained_on == tested._fingerprint()]:
        return "warn", (
            f"Trained on the very data that is tested here: {some(seen, 4)}. That flatters the "
            "scores: test on other data."
        )
    if result.split.kind == "saved":
        return "skip", "A saved model does not keep its training instances to compare with."
    first, side = result.first_equal, _sides(result)
    lowest, highest = np.full(len(first), side.max()), np.full(len(first), side.min())
    np.minimum.at(lowest, first, side)
    np.maximum.at(highest, first, side)
    leaked = np.flatnonzero((lowest != highest)[first] & (side >= 0))
    if not len(leaked):
        return "pass", "No tested instance has an exact copy among those it was trained on."
    twin = np.flatnonzero((first == first[leaked[0]]) & (side != side[leaked[0]]))[0]
    return "warn", (
        f"{len(leaked):,} tested instances have an exact copy among those they were trained on, "
        f"such as {_pair(result, leaked[0], twin)}. Copies can flatter the scores: remove them, "
        "or report their number."
    )


def near_duplicates(result: "Results") -> tuple[Status, str]:
    if result.data.kind != "text" or result.split.kind == "saved":
        return "skip", "It applies to texts that are both trained and tested on here."
    corpus = result.problem.corpus
    counts = corpus.counts(result.feature_settings.tokeniser, (1, 1), None)
    pairs, side = near_pairs(counts, np.unique(result.first_equal), corpus.jobs), _sides(result)
    crossing = pairs[side[pairs[:, 0]] != side[pairs[:, 1]]]
    if not len(crossing):
        return "pass", f"No near-duplicates (tf-idf cosine ≥ {NEAR}) cross from training to test."
    return "warn", (
        f"{len(crossing):,} of the {len(pairs):,} pairs of near-duplicate texts (tf-idf cosine ≥ "
        f"{NEAR}) cross from training to test, such as {_pair(result, *crossing[0])}. They can "
        "flatter the scores: keep one of each pair, or report their number."
    )


def conflicting_labels(result: "Results") -> tuple[Status, str]:
    first, y = result.first_equal, result.problem.y
    differing = np.flatnonzero((y != y[first]).reshape(len(y), -1).any(axis=1))
    if not len(differing):
        return "pass", "Equal instances have equal labels."
    return "warn", (
        f"Sets of equal instances with different labels: {len(np.unique(first[differing])):,}, "
        f"such as {_pair(result, first[differing[0]], differing[0])}. No model can get "
        "all of them right: check their labels."
    )


def imbalance(result: "Results") -> tuple[Status, str]:
    sizes = result.data.classes
    large, small = max(sizes, key=sizes.__getitem__), min(sizes, key=sizes.__getitem__)
    if sizes[large] <= _IMBALANCE * sizes[small]:
        return "pass", f"No class is more than {_IMBALANCE} times the size of another."
    return "warn", (
        f"The classes are imbalanced: {large!r} has {sizes[large]:,} instances and {small!r} "
        f"{sizes[small]:,}. Accuracy hides the small class: read its recall and macro-F1, and try "
        "class_weight=balanced."
    )


def baseline(result: "Results") -> tuple[Status, str]:
    others = [outcome.id for outcome in result.outcomes if outcome.role != "baseline"]
    if not others:
        return "skip", "There is no model but the baseline."
    weak = [id for id in others if not result.beats(id, result.baseline.id)]
    if not weak:
        return "pass", f"Every model beats the baseline (adjusted p < {LEVEL})."
    return "warn", (
        f"Not shown to be better than the baseline: {some(weak, 4)}. Check the labels and the "
        "features, or get more data."
    )


def overconfidence(result: "Results") -> tuple[Status, str]:
    claims = [
        (o.id, float(o.probabilities.max(axis=1).mean()), result.scores[o.id]["accuracy"])
        for o in result.outcomes
        if o.probabilities is not None
    ]
    if not claims:
        return "skip", "No model here gives probabilities."
    bold = [
        f"{id} claims {c:.0%} and gets {a:.0%}" for id, c, a in claims if c - a > _OVERCONFIDENCE
    ]
    if not bold:
        return (
            "pass",
            f"Mean confidence is at most {_OVERCONFIDENCE * 100:.0f} points over accuracy.",
        )
    return "warn", (
        f"Overconfident on average: {'; '.join(bold[:3])}{' and others' * (len(bold) > 3)}. Do not "
        "read these probabilities as chances; `sentikit train` calibrates them."
    )


def convergence(result: "Results") -> tuple[Status, str]:
    if all(outcome.converged is None for outcome in result.outcomes):
        return "skip", "No model here is trained by iteration."
    restless = [outcome.id for outcome in result.outcomes if outcome.converged is False]
    if not restless:
        return "pass", "Every iterative model converged."
    return "warn", (
        f"Did not converge: {some(restless, 4)}. Raise max_epochs or lower C. A perceptron never "
        "converges on classes that no line separates; averaged=true steadies it."
    )


def kernel(result: "Results") -> tuple[Status, str]:
    if all(fit.degenerate_kernel is None for o in result.outcomes for fit in o.diagnostics):
        return "skip", "None of sentikit's kernel models is fitted here."
    flat = [o.id for o in result.outcomes if any(fit.degenerate_kernel for fit in o.diagnostics)]
    if not flat:
        return "pass", "Every kernel tells near instances from far ones."
    return "warn", (
        f"Degenerate kernel in {some(flat, 4)}: it finds all instances unlike each other, or all "
        "alike. Leave gamma at its default, which follows the data's scale."
    )


def submitted_scores(result: "Results") -> tuple[Status, str]:
    files = [(o, o.scores) for o in result.outcomes if o.role == "file" and o.scores is not None]
    if not files:
        return "skip", "No predictions file gives scores for two classes."
    for outcome, scores in files:
        first, second = (scores[outcome.predicted == c, 1] for c in (0, 1))
        if len(first) and len(second) and np.quantile(first, 0.75) > np.quantile(second, 0.25):
            return "warn", (
                f"The scores in {outcome.id} do not follow its predictions, so its curves mislead. "
                f"A higher score must speak for {result.positive!r}, whatever was predicted."
            )
    return "pass", "The scores in each predictions file follow its predictions."


CHECKS: tuple[Callable[["Results"], tuple[Status, str]], ...] = (
    duplicates, near_duplicates, conflicting_labels, imbalance, baseline, overconfidence,
    convergence, kernel, submitted_scores,
)  # fmt: skip


def run_checks(result: "Results") -> list[Check]:
    """Run every check."""
    return [Check(check.__name__.replace("_", "-"), *check(result)) for check in CHECKS]


def _sides(result: "Results") -> Ints:
    """Return each labelled row's fold, or −1 for one that is only trained on."""
    side = np.full(len(result.problem.y), -1)
    side[result.split.tested] = result.split.fold
    return side


def _pair(result: "Results", one: int, other: int) -> str:
    return f"{result.problem.ids[one]!r} and {result.problem.ids[other]!r}"
