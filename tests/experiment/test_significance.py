import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from sentikit.experiment.plan import Plan
from sentikit.experiment.predictions import Predictions
from sentikit.experiment.significance import binomial_test, holm, rank_models
from sentikit.learners.making import make_learner
from sentikit.learners.spec import ModelSpec


def compared(truth, test, *answers):
    learner = make_learner("majority", ModelSpec(""))
    outcomes = [Predictions(str(n), "", learner, np.array(a), None) for n, a in enumerate(answers)]
    plan = Plan(None, None, None, 0, None, {}, {}, None, test, None, None)
    return rank_models(outcomes, np.array(truth), "abc", np.arange(len(truth)), plan).comparisons


def test_mcnemar_is_scipys_exact_binomial_test():
    for wins, losses in np.random.default_rng(0).integers(1, 40, (30, 2)).tolist():
        assert_allclose(binomial_test(wins, losses), stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize(("test", "k", "n"), [("mcnemar", 1, 8), ("sign", 2 + 1, 4 + 8)])
def test_only_the_sign_test_shares_out_the_ties_rounding_up(test, k, n):
    [pair] = compared([0] * 11, test, [0] * 7 + [1, 0, 0, 1], [1] * 7 + [0, 0, 0, 2])

    assert (pair.wins, pair.losses, pair.ties) == (7, 1, 3)
    assert_allclose(pair.p, stats.binomtest(k, n).pvalue)


def test_the_permutation_test_is_near_scipys_exact_one():
    truth = [0, 0, 0, 1, 1, 2, 2]
    a, b = [0, 0, 1, 1, 1, 2, 2], [1, 2, 0, 0, 2, 0, 2]

    def macro_f1(said):
        hits = np.bincount(truth, np.equal(truth, said))
        return np.mean(2 * hits / np.bincount([*truth, *said]))

    def gap(a, b):
        return macro_f1(a) - macro_f1(b)

    exact = stats.permutation_test((a, b), gap, permutation_type="samples").pvalue
    assert compared(truth, "permutation", a, b)[0].p == pytest.approx(exact, abs=0.015)


def test_a_permutation_p_is_never_0():
    assert compared([0, 1] * 40, "permutation", [0, 1] * 40, [1, 0] * 40)[0].p == 1 / 10_000


@pytest.mark.parametrize("test", ["mcnemar", "sign", "permutation"])
def test_equal_answers_have_a_p_of_1(test):
    assert compared([0, 1, 2], test, [0, 1, 1], [0, 1, 1])[0].p == 1


def test_holms_adjustment_steps_down_and_stops_at_1():
    assert_allclose(holm(np.array([0.04, 0.01, 0.7, 0.011, 0.6])), [0.12, 0.05, 1, 0.05, 1])


def test_the_adjustment_counts_every_pair():
    pairs = compared([0] * 6, "mcnemar", [0] * 6, [1] * 6, [0] * 3 + [1] * 3)

    assert_allclose([pair.p_adjusted for pair in pairs], [3 * 2 / 64, 2 * 2 / 8, 2 * 2 / 8])
