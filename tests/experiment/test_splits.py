"""Hold-out, shuffled, grouped and outside splits, against scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as splitters
from sklearn.naive_bayes import GaussianNB

import sentikit
from sentikit import InputError


@pytest.mark.parametrize("split", ["stratified", "shuffled"])
def test_a_hold_out_tests_the_rows_that_train_test_split_would(iris, split):
    strata = iris.labels if split == "stratified" else None
    _, tested = splitters.train_test_split(iris.ids, test_size=0.2, stratify=strata, random_state=3)

    result = sentikit.evaluate(iris, "gaussian-nb", hold_out=0.2, split=split, seed=3)

    assert sorted(result.ids) == sorted(tested)
    assert "trained on 120 and tested on 30 held out" in result.summary()


@pytest.mark.parametrize(
    "splitter",
    [
        splitters.KFold(4, shuffle=True, random_state=1),
        splitters.ShuffleSplit(3, test_size=0.3, random_state=1),
        splitters.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=1),
        splitters.PredefinedSplit([-1, 0, 1] * 50),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_any_splitter_gives_the_fold_scores_of_cross_val_score(iris, splitter):
    theirs = splitters.cross_val_score(GaussianNB(), iris.samples, iris.labels, cv=splitter)

    result = sentikit.evaluate(iris, "gaussian-nb", folds=splitter)

    assert result["gaussian-nb"]["folds"] == pytest.approx(theirs)


def test_shuffled_folds_are_those_of_k_fold(iris):
    k_fold = splitters.KFold(5, shuffle=True, random_state=0)

    ours = sentikit.evaluate(iris, "majority", folds=5, split="shuffled")

    assert (ours.split.fold == sentikit.evaluate(iris, "majority", folds=k_fold).split.fold).all()
    assert ours["majority"]["accuracy"] < 1 / 3  # The commonest in training is rarest in the test.


def test_testing_an_instance_again_does_not_make_a_result_surer(iris):
    repeated = splitters.RepeatedStratifiedKFold(n_splits=3, n_repeats=4, random_state=1)

    result = sentikit.evaluate(iris, "gaussian-nb", folds=repeated)

    (pair,) = result.standings.comparisons
    low, high = result["gaussian-nb"]["accuracy_interval"]
    assert (len(result.ids), pair.wins + pair.losses + pair.ties) == (600, 150)
    assert high - low > 0.06


@pytest.fixture(scope="module")
def twins():
    """Forty authors, each with a word of their own and a label that nothing else gives away."""
    authors = np.repeat(np.arange(40), 4)
    labels = np.random.default_rng(0).permutation(["neg", "pos"] * 20)[authors]
    texts = [f"this is review {row} by author{n}" for row, n in enumerate(authors)]
    return pd.DataFrame({"text": texts, "label": labels, "author": authors})


@pytest.mark.parametrize(
    "options",
    [
        {"folds": 4},
        {"folds": 4, "split": "shuffled"},
        {"hold_out": 0.5},
        {"folds": splitters.GroupKFold(4)},
    ],
)
def test_a_group_stays_on_one_side_of_every_split(twins, options):
    result = sentikit.evaluate(twins, "multinomial-nb", group_column="author", **options)

    for fold, trained in enumerate(result.split.trained):
        tested = result.split.tested[result.split.fold == fold]
        assert set(twins.author[trained]).isdisjoint(twins.author[tested])
    assert result["multinomial-nb"]["accuracy"] <= 0.6


@pytest.mark.filterwarnings("ignore:The groups parameter is ignored")
def test_a_splitter_that_would_divide_a_group_is_refused(twins):
    folds = splitters.KFold(4, shuffle=True, random_state=0)

    with pytest.raises(InputError, match="KFold ignores `group_column`"):
        sentikit.evaluate(twins, "multinomial-nb", group_column="author", folds=folds)


def test_without_groups_the_same_data_leaks(twins):
    result = sentikit.evaluate(twins[["text", "label"]], "multinomial-nb", folds=4)

    assert result["multinomial-nb"]["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hold_out": 20}, "above 0 and below 1"),
        ({"hold_out": 0.2, "folds": 5}, "one split, and `folds` several"),
        ({"hold_out": 0.001}, "Cannot split 150 instances"),
        ({"folds": splitters.KFold(3)}, "Fold 1 leaves no instance of the class 'setosa'"),
        ({"folds": splitters.GroupKFold(3)}, "groups"),
    ],
)
def test_a_split_that_cannot_work_is_refused(iris, options, message):
    with pytest.raises(InputError, match=message):
        sentikit.evaluate(iris, "gaussian-nb", **options)


def test_few_labels_are_not_reported_as_the_whole_training_part(iris):
    result = sentikit.evaluate(iris, "gaussian-nb", hold_out=0.2, labelled=30)

    assert "trained on 30 labelled of 120" in result.summary()
