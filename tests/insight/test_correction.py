"""Shares corrected by checked rows."""

import numpy as np
import pytest
from scipy.stats import binomtest

from sentikit import InputError, load_model
from sentikit.insight.checked import read as read_checked
from sentikit.insight.shares import corrected_shares
from sentikit.learners.metrics import wilson

TEXTS = ["Awful, I hate it", "It came", "Great, I love it", "Wonderful"]


def read(cells, relabel=None, neutral=True):
    """Read `cells` beside `TEXTS`, three times over."""
    model, texts = load_model(neutral=neutral), TEXTS[: len(cells)]
    return read_checked(cells * 3, "ok", model, texts * 3, relabel)


def biased_model(share, rows, random, skill=2.5):
    """Return the truth, and probabilities that overstate class 0."""
    truth = (np.arange(rows) >= share * rows).astype(int)
    p = 1 / (1 + np.exp(-skill * ((truth == 0) - 0.3) * 2 - random.normal(0, 1.5, rows)))
    return truth, np.column_stack([p, 1 - p])


def check(truth, count, random):
    checked, rows = np.full(len(truth), -1), random.choice(len(truth), count, replace=False)
    checked[rows] = truth[rows]
    return checked


@pytest.mark.parametrize(("count", "rows"), [(0, 7), (3, 10), (16, 200), (50, 50)])
def test_intervals_are_scipys_wilson_intervals(count, rows):
    expected = binomtest(count, rows).proportion_ci(method="wilson")

    assert wilson(np.array(count / rows), rows) == pytest.approx(tuple(expected))


def test_the_share_is_the_estimate_of_ppi_plus_plus():
    random = np.random.default_rng(0)
    truth, f = biased_model(0.3, 5000, random)
    checked = check(truth, 200, random)
    y, seen, unseen = checked[checked >= 0] == 0, f[checked >= 0, 0], f[checked < 0, 0]
    weight = np.cov(y, seen)[0, 1] / ((1 + len(seen) / len(unseen)) * seen.var(ddof=1))

    share, _, _ = corrected_shares(f, checked, np.zeros(5000, int))

    assert share[0, 0] == pytest.approx(y.mean() + weight * (unseen.mean() - seen.mean()))


@pytest.mark.parametrize(("true", "skill"), [(0.08, 2.5), (0.08, 8), (0.62, 2.5)])
def test_intervals_cover_the_truth_and_beat_the_checked_rows_alone(true, skill):
    random = np.random.default_rng(1)
    truth, f = biased_model(true, 3000, random, skill)
    covered, narrower = [], []
    for _ in range(500):
        checked = check(truth, 200, random)
        _, low, high = corrected_shares(f, checked, np.zeros(3000, int))
        alone = wilson((checked == 0).sum() / 200, np.array(200))
        covered.append(low[0, 0] <= true <= high[0, 0])
        narrower.append(high[0, 0] - low[0, 0] < alone[1] - alone[0])

    assert np.mean(covered) >= 0.93
    assert np.mean(narrower) >= 0.95


def test_a_group_with_no_checked_row_keeps_the_models_share_and_claims_no_interval():
    random = np.random.default_rng(2)
    truth, f = biased_model(0.1, 4000, random)
    group, checked = np.arange(4000) % 2, check(truth, 800, random)
    checked[group == 1] = -1

    share, low, high = corrected_shares(f, checked, group)

    assert f[:, 0].mean() > 0.25
    assert share[:, 0] == pytest.approx([0.1, (f[group == 1, 0] > 0.5).mean()], abs=0.03)
    assert (low[1, 0], high[1, 0]) == (0, 1)


def test_a_small_group_is_not_made_worse_by_the_models_bias_in_other_groups():
    random = np.random.default_rng(5)
    truth, f = biased_model(0.36, 4000, random, skill=0.8)
    group = (np.arange(4000) % 20 == 0).astype(int)
    f[group == 1] = np.eye(2)[truth[group == 1]] * 0.8 + 0.1  # Here the model is right.

    draws = (corrected_shares(f, check(truth, 200, random), group) for _ in range(200))

    assert np.mean([abs(share[1, 0] - 0.36) for share, _, _ in draws]) < 0.005


def test_when_every_row_is_checked_the_model_plays_no_part():
    truth, f = biased_model(0.25, 40, np.random.default_rng(3))

    share, low, high = corrected_shares(f, truth, np.zeros(40, int))

    expected = binomtest(10, 40).proportion_ci(method="wilson")
    assert (share[0, 0], low[0, 0], high[0, 0]) == pytest.approx((0.25, *expected))


def test_a_class_that_was_never_checked_is_near_zero_but_not_ruled_out():
    f = np.random.default_rng(4).dirichlet([1, 1, 1], 1000)
    checked = np.where(np.arange(1000) < 100, np.arange(1000) % 2 * 2, -1)

    share, _, high = corrected_shares(f, checked, np.zeros(1000, int))

    assert (share[0, 1], share.sum()) == pytest.approx((0, 1))
    assert 0.025 < high[0, 1] < 0.05  # The rule of three gives 3 in 100.


@pytest.mark.parametrize(
    ("cells", "relabel"),
    [
        (["Negative", " ", "POS", "positive "], None),
        (["0", "", "1", "1.0"], None),
        (["1", "", "0", "0"], None),
        (["TRUE", "", "FALSE", "FALSE"], None),
        (["2", "3", "4", "5"], ["1..2=neg", "3=", "4..5=pos"]),
    ],
)
def test_checked_labels_may_be_spelt_otherwise(cells, relabel):
    assert read(cells, relabel)[1][:4].tolist() == [0, -1, 2, 2]


def test_neutral_becomes_a_class_if_only_the_person_used_it():
    classes, checks, _ = read(["bad", "mixed"], neutral=False)

    assert (classes, checks[:2].tolist()) == (["neg", "pos", "neutral"], [0, 2])


@pytest.mark.parametrize(
    ("cells", "said"),
    [(["pos", "postive"], "'postive'"), (["1", "5"], "relabel"), ([""], "empty")],
)
def test_a_checked_column_that_cannot_be_read_is_refused(cells, said):
    with pytest.raises(InputError, match=said):
        read(cells)
