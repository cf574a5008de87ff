"""The figures in a report, against scikit-learn and SciPy working from predictions.csv alone."""

import json

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.preprocessing import MultiLabelBinarizer

import sentikit
from sentikit.experiment.report.confidence import binned
from sentikit.pages.panels import thinned


def columns(report, name):
    id = report.id(name)
    rows = [row for row in report.rows("predictions.csv") if row["model"] == id]
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def printed(value):
    return "" if np.isnan(value) else f"{value:.3f}"


@pytest.fixture(params=["text_report", "iris_report"])
def report(request):
    return request.getfixturevalue(request.param)


def test_the_headline_follows_from_the_predictions(report):
    for row in report.table("result"):
        own = columns(report, row["Model"])
        right = own["truth"] == own["prediction"]
        low, high = binomtest(right.sum(), len(right)).proportion_ci(method="wilson")

        assert row["Accuracy (%)"] == f"{100 * right.mean():.1f}"
        assert row["Macro F1"] == printed(
            metrics.f1_score(own["truth"], own["prediction"], average="macro")
        )
        assert row["95% interval low"] == f"{100 * low:.1f}"
        assert row["95% interval high"] == f"{100 * high:.1f}"


def test_each_class_is_scored_as_scikit_learn_scores_it(report):
    for row in report.table("per-class"):
        own = columns(report, row["Model"])
        actual, said = own["truth"] == row["Class"], own["prediction"] == row["Class"]
        scores = own[f"score:{row['Class']}"].astype(float)
        expected = {
            "Precision": metrics.precision_score(actual, said, zero_division=np.nan),
            "Recall": metrics.recall_score(actual, said),
            "F1": metrics.f1_score(actual, said),
            "Specificity": metrics.recall_score(~actual, ~said),
            "FPR": metrics.recall_score(~actual, said),
            "AP": metrics.average_precision_score(actual, scores),
            "ROC AUC": metrics.roc_auc_score(actual, scores),
        }
        if "F2" in row:
            expected["F2"] = metrics.fbeta_score(actual, said, beta=2)

        assert {name: row[name] for name in expected} == {
            name: printed(value) for name, value in expected.items()
        }


@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_the_averages_are_scikit_learns(report, average):
    for row in report.table("averages")[:-1]:  # The baseline's precision is undefined.
        own = columns(report, row["Model"])
        expected = metrics.precision_recall_fscore_support(
            own["truth"], own["prediction"], average=average
        )
        found = [float(row[f"{average.title()} {score}"]) for score in ("P", "R", "F1")]

        assert found == pytest.approx(expected[:3], abs=0.00051)


def test_the_folds_and_confusion_follow_from_the_predictions(report):
    for row in report.table("folds"):
        own = columns(report, row["Model"])
        right = own["truth"] == own["prediction"]
        (entry,) = [m for m in report.results["models"] if m["id"] == report.id(row["Model"])]

        for fold in set(own["fold"]):
            assert row[fold] == f"{100 * right[own['fold'] == fold].mean():.1f}"
        assert (
            entry["confusion"] == metrics.confusion_matrix(own["truth"], own["prediction"]).tolist()
        )


def test_the_pairwise_tests_follow_from_the_predictions(report):
    for row in report.table("comparisons"):
        a, b = (
            own["truth"] == own["prediction"] for own in (columns(report, row[m]) for m in "AB")
        )
        wins, losses = (a & ~b).sum(), (b & ~a).sum()

        assert (int(row["Wins"]), int(row["Losses"])) == (wins, losses)
        assert float(row["p"]) == pytest.approx(binomtest(wins, wins + losses).pvalue, rel=0.05)


def test_results_json_is_the_evaluation(text_report, reviews):
    assert text_report.results == reviews.to_dict()


def test_several_labels_are_json_lists_that_give_the_same_scores(sketch, sample):
    labels = [
        (label, "long") if len(text) > 90 else (label,)
        for text, label in zip(sample.samples, sample.labels, strict=True)
    ]
    data = sentikit.Dataset(sample.samples, labels, sample.ids)
    report = sketch(sentikit.evaluate(data, "multinomial-nb", folds=2))
    own, row = columns(report, "Multinomial naive Bayes"), report.table("averages")[0]
    table = MultiLabelBinarizer().fit(labels).transform
    actual, said = (table(map(json.loads, own[name])) for name in ("truth", "prediction"))

    assert row["Micro F1"] == printed(metrics.f1_score(actual, said, average="micro"))
    assert row["Hamming loss"] == printed(metrics.hamming_loss(actual, said))
    assert "figures/confusion.png" not in report.files()


def test_reliability_bins_are_scikit_learns():
    rng = np.random.default_rng(0)
    claimed = rng.random(500)
    happened = rng.random(500) < claimed**2

    np.testing.assert_allclose(
        binned(claimed, happened)[::-1], calibration_curve(happened, claimed, n_bins=10)
    )


def test_a_thinned_curve_keeps_its_ends_and_its_area():
    rng = np.random.default_rng(0)
    actual = rng.random(50_000) < 0.3
    scores = actual + rng.normal(size=len(actual))
    x, y = thinned(*metrics.roc_curve(actual, scores)[:2])

    assert len(x) <= 501
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)
    assert metrics.auc(x, y) == pytest.approx(metrics.roc_auc_score(actual, scores), abs=1e-3)
