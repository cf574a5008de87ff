import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn import metrics

from sentikit.experiment.fitting_folds import against_rest
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.scores import accuracy_scores, class_scores, one_hot
from sentikit.learners.learner import Learner
from sentikit.learners.spec import ModelSpec

RATES = ("precision", "recall", "f1")


def scored(truth, predicted, scores=None, labels="abc", positive=None, beta=None):
    outcome = Predictions("it", "it", Learner(ModelSpec("")), np.array(predicted), scores)
    truth, fold = np.array(truth), np.arange(len(truth)) % 2
    found = accuracy_scores(outcome.correct(truth), fold, len(truth))
    return found | class_scores(outcome, truth, list(labels), positive, beta)


@pytest.mark.parametrize("several", [False, True])
def test_random_answers_score_as_in_scikit_learn(several):
    rng = np.random.default_rng(0)
    y, said = rng.random((2, 90, 3)) < [0.2, 0.4, 0.6] if several else rng.binomial(2, 0.4, (2, 90))
    scores, table = rng.integers(9, size=(90, 3)), one_hot(y, 3)

    found = scored(y, said, scores, beta=2)

    for average in ("macro", "micro", "weighted"):
        expected = metrics.precision_recall_fscore_support(y, said, average=average)[:3]
        expected += (metrics.fbeta_score(y, said, beta=2, average=average),)
        assert_allclose([found[average][name] for name in (*RATES, "f_beta")], expected)
    per_class = [[own[name] for own in found["per_class"].values()] for name in (*RATES, "support")]
    assert_allclose(per_class, metrics.precision_recall_fscore_support(y, said))
    assert_allclose(found["accuracy"], metrics.accuracy_score(y, said))
    assert_allclose(found["roc_auc"], metrics.roc_auc_score(table, scores))
    assert_allclose(found["average_precision"], metrics.average_precision_score(table, scores))
    if several:
        assert_allclose(found["hamming_loss"], metrics.hamming_loss(y, said))
        assert_allclose(found["subset_accuracy"], metrics.accuracy_score(y, said))
    else:
        assert found["confusion"] == metrics.confusion_matrix(y, said).tolist()


def test_specificity_is_the_share_of_negatives_turned_down():
    own = scored([0, 0, 0, 0, 1], [0, 0, 0, 1, 1], labels="ab")["per_class"]["b"]

    assert (own["specificity"], own["fpr"]) == (3 / 4, 1 / 4)


def test_accuracy_pools_the_folds_and_their_spread_stands_beside_it():
    found = scored([0] * 5, [0, 0, 0, 1, 0])

    assert (found["accuracy"], found["folds"], found["fold_mean"]) == (0.8, [1, 0.5], 0.75)
    assert found["fold_sd"] == pytest.approx(0.125**0.5)


def test_the_interval_is_wilsons():
    """Newcombe (1998), table 2: 81 of 263."""
    found = scored([0] * 263, [0] * 81 + [1] * 182)

    assert_allclose(found["accuracy_interval"], [0.2553, 0.3662], atol=5e-5)


def test_of_two_classes_the_curves_are_the_positive_ones():
    lead = np.array([3.0, 2, 1, 0])
    given = [1, 0, 0, 1], [1, 1, 0, 0], np.column_stack([-lead, lead]), "ab"

    assert scored(*given, positive="b")["average_precision"] == pytest.approx((1 + 2 / 4) / 2)
    assert scored(*given, positive="a")["average_precision"] == pytest.approx((1 / 2 + 2 / 3) / 2)


def test_a_class_that_is_never_predicted_has_undefined_precision():
    found = scored([0, 1], [0, 0])

    assert [found["per_class"]["b"][name] for name in RATES] == [None, 0, 0]
    assert found["macro"] == {"precision": None, "recall": 0.5, "f1": pytest.approx(1 / 3)}


def test_log_odds_go_on_where_probabilities_saturate():
    mild = np.random.default_rng(0).normal(size=(5, 4))
    P = softmax(mild, axis=1)

    assert_allclose(against_rest(mild, True), np.log(P / (1 - P)))
    assert_allclose(against_rest(np.array([[900.0, 0, 0]]), True)[0, 0], 900 - np.log(2))
