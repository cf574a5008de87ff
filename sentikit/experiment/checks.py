"""The traps that make a result look better, or worse, than it is. One function a check."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from sentikit._support.display import counted, percent
from sentikit._support.types import Ints
from sentikit.experiment.results import Check, Results, Status
from sentikit.experiment.significance import LEVEL, Standings
from sentikit.features.corpus import Corpus
from sentikit.features.duplicates import NEAR, first_copies, similar_texts
from sentikit.text.masking import mask_ids

# The fields of a Check, after its name.
Found: TypeAlias = (
    tuple[Status, str] | tuple[Status, str, str] | tuple[Status, str, str, dict[str, str]]
)
_IMBALANCE = 1.5  # The largest class over the smallest.
_OVERCONFIDENCE = 0.05  # Mean confidence over accuracy.
_NO_TEXTS: Found = "skip", "It compares texts, which stayed on the cluster's workers."


def duplicates(result: Results) -> Found:
    assert result.corpus is not None
    said, leaks = list(result.split.left_out), np.flatnonzero(result._leaked >= 0)
    if not len(leaks):
        if said:
            return "warn", " ".join(said)
        if result._can_leak or any(own.learner.trained_models for own in result.models.values()):
            return "pass", "No tested instance has a copy in the training data."
        return "skip", "No model here learns from the labels."
    pair = _pair(result.corpus, result.split.tested[leaks[0]], result._leaked[leaks[0]])
    said.append(
        f"{counted(len(leaks), 'tested instance')} {'have' if leaks[1:].size else 'has'} a copy "
        f"in the training data, such as {pair}."
    )
    rest = result[result.standings.ranked[0]].get("without_copies")
    if rest and rest["instances"]:
        accuracy = percent(rest["accuracy"])
        said.append(f"On the other {rest['instances']:,}, the best model's accuracy is {accuracy}.")
    named = result.data.has_text and result.plan.named_split and result.split.kind != "test"
    return "warn", " ".join(said), "Leave out --split to keep copies in one fold." if named else ""


def near_duplicates(result: Results) -> Found:
    if not (corpus := result.corpus):
        return _NO_TEXTS
    if result.data.kind != "text" or not result._can_leak:
        return "skip", "It applies to texts that are both trained and tested on here."
    pairs, side = similar_texts(corpus), _sides(result, corpus)
    crossing = pairs[side[pairs[:, 0]] != side[pairs[:, 1]]]
    if not len(crossing):
        return "pass", f"No near-duplicates (tf-idf cosine ≥ {NEAR}) cross from training to test."
    return (
        "warn",
        f"Training and test parts share {counted(len(crossing), 'pair')} of near-duplicate texts "
        f"(tf-idf cosine ≥ {NEAR}), such as {_pair(corpus, *crossing[0])}. That can flatter the "
        "scores.",
        "Keep one of each pair, or report their number.",
    )


def conflicting_labels(result: Results) -> Found:
    if not (corpus := result.corpus):
        return _NO_TEXTS
    first, y = first_copies(corpus), corpus.y
    differing = np.flatnonzero((y != y[first]).reshape(len(y), -1).any(axis=1))
    if not len(differing):
        return "pass", "Equal instances have equal labels."
    return (
        "warn",
        f"Sets of equal instances with different labels: {len(np.unique(first[differing])):,}, "
        f"such as {_pair(corpus, first[differing[0]], differing[0])}. No model can get all of "
        "them right.",
        "Check their labels.",
    )


def imbalance(result: Results) -> Found:
    sizes = result.data.classes
    large, small = max(sizes, key=sizes.__getitem__), min(sizes, key=sizes.__getitem__)
    if sizes[large] <= _IMBALANCE * sizes[small]:
        return "pass", f"No class is more than {_IMBALANCE} times the size of another."
    advice = "Read its recall and macro-F1."
    if weighable := _taking(result, "class_weight", list(result)):
        advice += f" To weigh it more, try -m {weighable[0]}:class_weight=balanced."
    elif any(own.traits.chooses for own in result.models.values()):
        advice += "" if result.plan.metric else " To choose by macro-F1, add --metric macro-f1."
    return (
        "warn",
        f"The classes are imbalanced: {large!r} has {counted(sizes[large], 'instance')} and "
        f"{small!r} {sizes[small]:,}. Accuracy hides the small class.",
        advice,
    )


def baseline(result: Results) -> Found:
    others = [id for id, own in result.models.items() if not own.traits.is_baseline]
    if not others:
        return "skip", "There is no model but the baseline."
    weak = [id for id in others if not result.standings.beats(id, result.standings.baseline)]
    if not weak:
        return "pass", f"Every model beats the baseline (adjusted p < {LEVEL})."
    advice = "Check the labels and the features, or get more data."
    if all(result.models[id].settings.get("alpha") == 0 for id in weak):
        advice = "With alpha=0, one word unseen in a class rules that class out. Raise alpha."
    remarks = {id: _against_baseline(result.standings, id) for id in weak}
    return "warn", "Not every model beats the baseline", advice, remarks


def overconfidence(result: Results) -> Found:
    claims = [
        (id, float(own.probabilities.max(axis=1).mean()), result[id]["accuracy"])
        for id, own in result.models.items()
        if own.probabilities is not None
    ]
    if not claims:
        return "skip", "No model here gives probabilities."
    bold = {
        id: f"is {c:.0%} sure but {a:.0%} right" for id, c, a in claims if c - a > _OVERCONFIDENCE
    }
    if not bold:
        points = _OVERCONFIDENCE * 100
        return "pass", f"Mean confidence is at most {points:.0f} points over accuracy."
    advice = "Do not read these probabilities as chances"
    if all(result.models[id].traits.learns and not result.models[id].diverged for id in bold):
        advice += "; `sentikit train` calibrates them"
    return "warn", "Some probabilities are overconfident on average", f"{advice}.", bold


def convergence(result: Results) -> Found:
    if all(own.converged is None for own in result.models.values()):
        return "skip", "No model here is trained by iteration."
    unsettled = [id for id, own in result.models.items() if own.converged is False]
    if not unsettled:
        return "pass", "Every iterative model converged."
    diverged = [id for id in unsettled if result.models[id].diverged]
    stopped = [id for id in unsettled if id not in diverged]
    remarks = dict.fromkeys(diverged, "diverged, since its loss ended higher than it began")
    remarks |= dict.fromkeys(stopped, "stopped at its epoch limit")
    advice = ["Lower learning_rate."] if diverged else []
    perceptrons = _taking(result, "averaged", stopped)
    if len(perceptrons) < len(stopped):
        lower = " or lower C" if _taking(result, "C", stopped) else ""
        whose = "For all but the perceptron, raise" if perceptrons else "Raise"
        advice.append(f"{whose} max_epochs{lower}.")
    if perceptrons:
        advice.append(
            "A perceptron converges only if the classes are separable, which `sentikit separable` "
            "tests; averaged=true steadies it."
        )
    return "warn", "Training did not converge", " ".join(advice), remarks


def kernel(result: Results) -> Found:
    fits = [(id, fit) for id, own in result.models.items() for fit in own.diagnostics]
    if all(fit.degenerate_kernel is None for _, fit in fits):
        return "skip", "None of sentikit's kernel models is fitted here."
    flat = {id: "" for id, fit in fits if fit.degenerate_kernel}
    if not flat:
        return "pass", "Every kernel tells near instances from far ones."
    return (
        "warn",
        "Degenerate kernel, which finds all instances unlike each other or all alike",
        "Leave gamma at its default, which follows the data's scale.",
        flat,
    )


def submitted_scores(result: Results) -> Found:
    files = [
        (m, m.scores)
        for m in result.models.values()
        if m.traits.is_submitted and m.scores is not None
    ]
    if not files:
        return "skip", "No predictions file gives scores for two classes."
    for file, scores in files:
        first, second = (scores[file.predicted == c, 1] for c in (0, 1))
        if len(first) and len(second) and np.quantile(first, 0.75) > np.quantile(second, 0.25):
            return (
                "warn",
                "Scores that do not follow the predictions, and so give misleading curves",
                f"A higher score must speak for {result.positive!r}, whatever was predicted.",
                {file.id: ""},
            )
    return "pass", "The scores in each predictions file follow its predictions."


CHECKS: dict[str, Callable[[Results], Found]] = {
    "duplicates": duplicates,
    "near-duplicates": near_duplicates,
    "conflicting-labels": conflicting_labels,
    "imbalance": imbalance,
    "baseline": baseline,
    "overconfidence": overconfidence,
    "convergence": convergence,
    "kernel": kernel,
    "submitted-scores": submitted_scores,
}


def run_checks(result: Results) -> list[Check]:
    """Run every check."""
    return [Check(name, *check(result)) for name, check in CHECKS.items()]


def _against_baseline(standings: Standings, id: str) -> str:
    if standings.beats(standings.baseline, id):
        return "is significantly worse"
    worse = standings.merits[id] < standings.merits[standings.baseline]
    return "is worse, though not significantly" if worse else "is not shown to be better"


def _taking(result: Results, setting: str, ids: list[str]) -> list[str]:
    """Name those of sentikit's models among `ids` that have `setting`."""
    fitted = (own for own in map(result.models.__getitem__, ids) if own.traits.learns)
    return [own.learner.spec.name for own in fitted if setting in own.settings]


def _sides(result: Results, corpus: Corpus) -> Ints:
    """Return each labelled row's fold, or −1 for one that is only trained on."""
    side = np.full(len(corpus.y), -1)
    side[result.split.tested] = result.split.fold
    return side


def _pair(corpus: Corpus, *rows: int) -> str:
    """Name two rows. A test part may use the same ids as the training part."""
    parts = ("training ", "test ") if corpus.n_train < len(corpus.y) else ("", "")
    named = zip(
        rows, mask_ids((corpus.ids[row] or f"#{row + 1}" for row in rows), rows), strict=True
    )
    return " and ".join(f"{parts[int(row >= corpus.n_train)]}{id!r}" for row, id in named)
