"""The report's figures, one at a time, on a user's own axes."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn import metrics

import sentikit


@pytest.fixture
def ax():
    return Figure().add_subplot()


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_the_confusion_matrix_has_scikit_learns_counts(reviews, ax):
    counts = metrics.confusion_matrix(reviews.truth, reviews.models["logistic"].predicted)

    assert reviews.plot_confusion("logistic", ax=ax) is ax
    assert [int(text.get_text()) for text in ax.texts] == counts.ravel().tolist()
    assert (ax.get_title(), ax.get_ylabel()) == ("Logistic regression", "True")


def test_the_curves_have_scikit_learns_areas(reviews, ax):
    scores = reviews.models["logistic"].scores[:, 1]
    reviews.plot_roc("logistic", ax)
    reviews.plot_precision_recall("logistic", ax)
    roc, (recall, precision) = (line.get_data() for line in ax.lines)

    assert metrics.auc(*roc) == pytest.approx(
        metrics.roc_auc_score(reviews.truth, scores), abs=2e-3
    )
    assert np.diff(recall) @ precision[1:] == pytest.approx(
        metrics.average_precision_score(reviews.truth, scores), abs=2e-3
    )


def test_with_many_classes_each_model_has_its_macro_average(ax):
    result = sentikit.evaluate("iris", ["gaussian-nb", "logistic"], folds=2)
    result.plot_roc(ax=ax)

    assert legend(ax) == ["Gaussian naive Bayes", "Logistic regression"]
    assert metrics.auc(*ax.lines[0].get_data()) == pytest.approx(
        result["gaussian-nb"]["roc_auc"], abs=5e-3
    )


@pytest.mark.parametrize(
    ("vary", "ticks"),
    [
        ({"keep": [10, 100, None]}, {"10", "100", "all"}),
        ({"weight": ["count", "tfidf"]}, {"counts", "tf-idf"}),
    ],
)
def test_accuracy_is_drawn_against_a_setting(sample, ax, vary, ticks):
    result = sentikit.evaluate(sample, "multinomial-nb", vary=vary, folds=2)
    (line,) = result.plot_setting(ax=ax).lines

    assert line.get_ydata() == pytest.approx([100 * result[id]["accuracy"] for id in result][:-1])
    assert {tick.get_text() for tick in ax.get_xticklabels()} == ticks


def test_without_axes_a_new_figure_is_made_and_names_stay_text():
    from matplotlib import pyplot

    data = sentikit.load(["a", "b"] * 4, ["$x^$", "$\\y$"] * 4)
    ax = sentikit.evaluate(data, {"_$^$": "multinomial-nb"}, folds=2).plot_precision_recall()
    ax.figure.draw_without_rendering()  # It would fail on a label that was read as a formula.

    assert pyplot.gca() is ax
    assert legend(ax) == [r" _\$^\$"]
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("method", "argument", "message"),
    [
        ("plot_confusion", "logistc", "Did you mean 'logistic'"),
        ("plot_setting", None, "No setting was varied"),
    ],
)
def test_what_cannot_be_drawn_is_refused(reviews, ax, method, argument, message):
    with pytest.raises(sentikit.InputError, match=message):
        getattr(reviews, method)(argument, ax)
