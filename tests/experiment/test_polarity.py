"""Pang and Lee's polarity corpus v2.0. The expected values were measured with scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score

import sentikit

AS_PUBLISHED = {"tokens": "whitespace", "split": "published"}
COUNTS, PRESENCE, HINGE = "multinomial-nb:weight=count", "multinomial-nb", "svm:loss=hinge"

pytestmark = pytest.mark.usefixtures("jit")


@pytest.fixture(scope="module")
def result(polarity):
    models = ["logistic", PRESENCE, COUNTS, "bernoulli-nb", HINGE, "perceptron"]
    return sentikit.evaluate(polarity, models, **AS_PUBLISHED)


def test_whitespace_gives_the_known_types_and_tokens(polarity):
    X = sentikit.Vectoriser(tokens="whitespace", weight="count").fit_transform(polarity.samples)

    assert (X.shape[1], X.data.sum(dtype=float)) == (50_920, 1_492_681)


def test_the_ranking_has_the_known_cells_and_scores(polarity):
    ranked = {t.term: t for t in sentikit.rank(polarity, tokens="whitespace")}

    assert next(iter(ranked)) == "bad"
    for term, label, *expected in [
        ("bad", "neg", 505, 255, 132.640068, 0.048525),
        ("worst", "neg", 194, 43, 109.139820, 0.042211),
        ("stupid", "neg", 155, 37, 80.222161, 0.030898),
        ("outstanding", "pos", 63, 5, 51.211789, 0.021744),
    ]:
        found = ranked[term]
        assert found.label == label
        assert [*found.cells[:2], found.chi2, found.mi] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("id", "confusion", "areas", "tolerance"),
    [
        (COUNTS, [824, 176, 194, 806], [0.8907, 0.8944], 5e-5),
        (PRESENCE, [861, 139, 203, 797], [0.9117, 0.9127], 5e-5),
        ("bernoulli-nb", [906, 94, 316, 684], [0.8986, 0.8977], 5e-5),
        ("logistic", [875, 125, 143, 857], [0.9378, 0.9399], 0.005),
        (HINGE, [862, 138, 156, 844], [0.9297, 0.9320], 0.01),
    ],
)
def test_each_model_has_its_known_scores(result, id, confusion, areas, tolerance):
    entry = result[id]

    assert np.ravel(entry["confusion"]) == pytest.approx(confusion, abs=1000 * tolerance)
    assert [entry["roc_auc"], entry["average_precision"]] == pytest.approx(areas, abs=tolerance)


def test_the_perceptron_is_near_its_known_accuracy(result):
    assert result["perceptron"]["accuracy"] == pytest.approx(0.848, abs=0.02)


def test_naive_bayes_has_its_known_folds_and_overconfidence(result):
    outcome = list(result.models.values())[2]
    sure = outcome.probabilities.max(axis=1) > 0.99

    correct = [round(200 * share) for share in result[COUNTS]["folds"]]
    assert correct == [153, 170, 168, 163, 163, 165, 167, 164, 149, 168]
    claimed, right = sure.mean(), outcome.correct(result.truth)[sure].mean()
    assert (claimed, right) == pytest.approx((0.91, 0.84), abs=0.005)


def test_logistic_regression_beats_naive_bayes_by_mcnemar_but_not_by_the_sign_test(result):
    by_sign = replace(result, plan=replace(result.plan, significance="sign"))

    pair = result.standings.comparisons[0]
    assert (pair.wins, pair.losses) == pytest.approx((188, 114), abs=2)
    assert pair.p == pytest.approx(2.4e-5, rel=0.5)
    assert by_sign.standings.comparisons[0].p == pytest.approx(0.1026, abs=0.01)


def test_selection_inside_the_folds_has_its_known_accuracies(polarity):
    found = sentikit.evaluate(
        polarity, PRESENCE, vary={"keep": [100, 1000, 10_000]}, **AS_PUBLISHED
    )

    assert [found[id]["accuracy"] for id in found] == [0.8305, 0.8445, 0.836, 0.5]


def test_shuffled_labels_score_at_chance(polarity):
    shuffled = replace(
        polarity, labels=np.random.default_rng(0).permutation(polarity.labels).tolist()
    )

    found = sentikit.evaluate(shuffled, PRESENCE, keep=1000, **AS_PUBLISHED)

    assert found[PRESENCE]["accuracy"] == pytest.approx(0.5, abs=0.03)


def test_the_eight_near_duplicate_pairs_are_found(polarity):
    result = sentikit.evaluate(polarity, PRESENCE, split="published")

    said = {each["name"]: each["message"] for each in result.to_dict()["checks"]}

    assert said["duplicates"].startswith("6 tested")  # Three pairs differ only in punctuation.
    assert "share 5 pairs" in said["near-duplicates"]


def test_the_default_folds_are_balanced_though_copies_share_a_fold(polarity):
    result = sentikit.evaluate(polarity, "majority")

    assert len(result.split.first_tests) == 1997
    assert result["majority"]["folds"] == [0.5] * 10


def test_selecting_on_all_the_data_would_flatter_the_score(polarity):
    X = sentikit.Vectoriser(tokens="whitespace").fit_transform(polarity.samples)
    leaked = sentikit.SelectTop(keep=1000).fit_transform(X, polarity.labels)
    folds = PredefinedSplit(polarity._published_folds)

    scores = cross_val_score(sentikit.MultinomialNB(), leaked, polarity.labels, cv=folds)

    assert scores.mean() == pytest.approx(0.9075, abs=0.001)
