"""Score a model on corpora that it left out, and calibrate it on those scores."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.metrics import balanced_accuracy_score

from model_build.corpus_readers import NEG, NEUTRAL, POS

# Each corpus, and the one that overlaps it and so is left out with it.
LEFT_OUT = {
    "restaurants": (), "dynasent": (), "finance-tweets": (), "everyday-tweets": (),
    "clothing": ("clothing-titles",), "vader-tweets": (), "vader-products": ("product-sentences",),
    "goemotions": (),
}  # fmt: skip

Scored = tuple[np.ndarray, np.ndarray]  # Scores, with a column for each class; true labels.


def two_classes(scores: np.ndarray, labels: np.ndarray) -> Scored:
    polar = labels != NEUTRAL
    return scores[polar][:, [NEG, POS]], (labels[polar] == POS).astype(int)


def balanced(labels: np.ndarray) -> np.ndarray:
    """Return weights that sum to 1, with an equal share for each class."""
    weights = 1 / np.bincount(labels)[labels]
    return weights / weights.sum()


def temperature(results: dict[str, Scored]) -> float:
    """Minimise the log loss, with two classes and with three, and every corpus counting alike."""
    views = [*results.values(), *(two_classes(*scored) for scored in results.values())]

    def loss(T: float) -> float:
        return -sum(balanced(y) @ log_softmax(S / T, axis=1)[range(len(y)), y] for S, y in views)

    return float(minimize_scalar(loss, bounds=(0.2, 5)).x)


def calibration_error(scores: np.ndarray, labels: np.ndarray) -> float:
    """Return the expected calibration error in ten equal bins, with the classes balanced."""
    confidence = softmax(scores, axis=1).max(axis=1)
    gaps = balanced(labels) * ((scores.argmax(axis=1) == labels) - confidence)
    return abs(np.bincount((confidence * 10).astype(int), gaps)).sum()


def print_table(results: dict[str, Scored], T: float) -> None:
    print("| Left out | Recall, 3 classes | Recall, 2 | Calibration error, 3 | Error, 2 |")
    table = {}
    for name, (scores, labels) in results.items():
        views = (scores, labels), two_classes(scores, labels)
        table[name] = [balanced_accuracy_score(y, S.argmax(axis=1)) for S, y in views]
        table[name] += [calibration_error(S / T, y) for S, y in views]
    rows = list(table.values())
    if list(results) == list(LEFT_OUT):
        table["Mean of the first five"] = np.mean(rows[:5], axis=0)
    table["Mean"] = np.mean(rows, axis=0)
    for name, row in table.items():
        print(f"| {name} |", *(f"{100 * cell:.1f} |" for cell in row), flush=True)
