from itertools import product

import numpy as np
import pytest
from sklearn.model_selection import KFold, StratifiedKFold

import sentikit
from sentikit.learners.calibration import best_thresholds
from sentikit.learners.dataset_corpus import make_corpus
from sentikit.learners.folds import inner_folds, make_folds, with_few_labels


@pytest.fixture
def train():
    labels = ["a"] * 60 + ["b"] * 39 + ["c"]
    return make_corpus(sentikit.load(np.arange(100.0)[:, None], labels), 1).training()


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize(("kind", "theirs"), [("stratified", StratifiedKFold), ("shuffled", KFold)])
def test_folds_equal_scikit_learns(kind, theirs):
    rng = np.random.default_rng(0)
    for seed in range(50):
        y = rng.choice(4, rng.integers(40, 200), p=[0.1, 0.6, 0.03, 0.27])
        n_folds = int(rng.integers(2, 11))

        fold = make_folds(y, n_folds, seed, kind=kind)

        splits = theirs(n_folds, shuffle=True, random_state=seed).split(y, y)
        for number, (_, held) in enumerate(splits):
            assert np.flatnonzero(fold == number).tolist() == held.tolist()


def test_copies_leave_each_class_as_evenly_spread_as_it_would_be_without_them():
    rng = np.random.default_rng(0)
    for seed in range(50):
        y, units = rng.choice(3, 600, p=[0.2, 0.5, 0.3]), np.arange(600)
        units[rng.choice(600, 60)] = rng.choice(600, 60)  # Some copies differ in their labels.

        fold = make_folds(y, 10, seed, units)

        assert all(len(set(fold[units == unit])) == 1 for unit in units[units != np.arange(600)])
        assert all(np.ptp(np.bincount(fold[y == c])) <= 1 for c in range(3))


def test_a_text_with_more_copies_than_a_folds_share_gets_no_more_of_its_class():
    y, units = np.repeat([0, 1], 30), np.append(np.zeros(20, int), np.arange(20, 60))

    fold = make_folds(y, 3, 0, units)

    assert sorted(np.bincount(fold[y == 0])) == [5, 5, 20]
    assert np.bincount(fold[y == 1]).tolist() == [10, 10, 10]


def test_inner_folds_hold_each_row_out_once_but_a_class_of_one(train):
    folds = inner_folds(train, 5, seed=0)

    assert sorted(np.concatenate([held for _, held in folds])) == list(range(99))
    for kept, held in folds:
        assert sorted([*kept, *held]) == list(range(100))
        assert np.bincount(train.y[held]).tolist() in ([12, 8], [12, 7])


def test_a_rare_label_is_spread_over_all_the_folds():
    Y = np.column_stack([np.arange(100) % 2 == 0, np.arange(100) < 10])

    assert sorted(make_folds(Y, 10, seed=3, kind="dealt")[:10]) == list(range(10))


def test_few_labels_keep_every_class_in_proportion_and_hide_the_rest(train):
    few = with_few_labels(train, 11, seed=0)

    assert np.bincount(few.y).tolist() == [6, 4, 1]
    assert few.y.tolist() == train.y[few.labelled.rows].tolist()
    assert few.everything.rows[:11].tolist() == few.labelled.rows.tolist()
    assert sorted(few.everything.rows) == list(range(100))


def test_a_learning_curve_only_adds_labels(train):
    small, large = (set(with_few_labels(train, n, seed=0).labelled.rows) for n in (10, 30))

    assert small < large


def test_the_thresholds_have_the_best_micro_f1_of_any_pair_of_cuts():
    rng = np.random.default_rng(0)
    truth = rng.random((60, 2)) < [0.2, 0.4]
    scores = np.round(truth + rng.normal(size=(60, 2)), 1)

    def micro_f1(cuts):
        return 2 * (truth & (scores > cuts)).sum() / (truth.sum() + (scores > cuts).sum())

    best = max(map(micro_f1, product(*scores.T)))
    assert micro_f1(best_thresholds(scores, truth)) == pytest.approx(best)
    assert best_thresholds(np.ones((60, 2)), truth).tolist() == [0, 0]
