import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import SVC

import sentikit

CLEAN = sentikit.load([f"{word} {n}" for n in range(12) for word in "ab"], ["neg", "pos"] * 12)


def check(name, data, models="multinomial-nb", **options):
    found = sentikit.evaluate(data, models, **{"folds": 2, **options}).to_dict()["checks"]
    return next(f"{each['status']}: {each['message']}" for each in found if each["name"] == name)


def test_clean_data_passes_every_check_that_applies():
    found = sentikit.evaluate(CLEAN, "logistic", folds=2).to_dict()["checks"]

    others = {each["name"]: each["status"] for each in found if each["status"] != "pass"}
    assert others == {"kernel": "skip", "submitted-scores": "skip"}


@pytest.mark.parametrize(
    "samples",
    [
        [f"this is review number {n}" for n in (1, 2, 1, 3, 4, 5, 6, 6)],
        np.array([[1.0], [2], [1], [3], [4], [5], [6], [6]]),
        csr_array([[1.0], [2], [1], [3], [4], [5], [6], [6]]),
    ],
    ids=["text", "dense", "sparse"],
)
def test_only_copies_that_cross_folds_are_a_leak(samples):
    # Round-robin folds: 0 0 1 1 0 0 1 1.
    data, options = sentikit.load(samples, list("xy" * 4)), {"split": "round-robin"}

    assert check("duplicates", data, **options).startswith("warn: 2 tested instances")
    assert "labels: 1, such as '7' and '8'" in check("conflicting-labels", data, **options)


def test_a_lightly_edited_copy_is_a_near_duplicate():
    texts = [" ".join(f"w{n}x{word}" for word in range(60)) for n in range(8)]
    texts[2] = f"{texts[0]} indeed"

    found = check("near-duplicates", sentikit.load(texts, list("xy" * 4)), split="round-robin")

    assert found.startswith("warn: Training and test parts share 1 pair") and "'1' and '3'" in found


def test_imbalance_names_both_classes():
    data = sentikit.load(CLEAN.samples, ["neg"] * 20 + ["pos"] * 4)

    assert "'neg' has 20 instances and 'pos' 4" in check("imbalance", data)


def test_a_model_of_noise_is_overconfident_and_no_better_than_the_baseline():
    data = sentikit.load(np.random.default_rng(0).normal(size=(40, 30)), ["a", "b"] * 20)

    assert check("baseline", data, "gaussian-nb").startswith("warn")
    assert check("overconfidence", data, "gaussian-nb").startswith("warn: Some probabilities")


def test_non_convergence_is_a_warning_and_stands_in_the_table(iris):
    model = "perceptron:max_epochs=2"

    assert check("convergence", iris, model).startswith("warn: Training did not converge")
    assert "aise max_epochs" not in check("convergence", iris, model)
    assert "Raise max_epochs" in check("convergence", iris, "logistic:max_epochs=1")
    assert "converged)" in repr(sentikit.evaluate(iris, model, folds=2))


@pytest.mark.parametrize(
    ("model", "options", "status"),
    [
        ("svm:kernel=rbf", {}, "pass"),
        ("svm:kernel=rbf,gamma=1e4", {}, "warn"),
        ("svm:kernel=rbf,gamma=1e-9", {}, "warn"),
        ("svm:gamma=1e4", {"tune": {"kernel": ["rbf"]}}, "warn"),
        (SVC(gamma=1e4), {}, "skip"),
    ],
)
def test_a_kernel_passes_only_if_it_was_seen_to_tell_near_from_far(iris, model, options, status):
    assert check("kernel", iris, model, **options).startswith(status)


def test_empty_texts_are_not_copies_of_each_other():
    texts = [f"{word} film {n}" for n in range(4) for word in ("good", "bad")] + [""] * 4
    result = sentikit.evaluate(sentikit.load(texts, ["pos", "neg"] * 6), "logistic", folds=2)

    statuses = {check["name"]: check["status"] for check in result.to_dict()["checks"]}
    assert statuses["duplicates"] == statuses["conflicting-labels"] == "pass"
