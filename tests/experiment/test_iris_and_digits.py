"""The expected values were measured with scikit-learn, in the same ten folds, and with SciPy."""

import pytest

import sentikit

pytestmark = pytest.mark.usefixtures("jit")


@pytest.fixture(scope="module")
def digits():
    return sentikit.load("digits")


def correct(data, model, **options):
    return round(len(data) * sentikit.evaluate(data, model, **options)[model]["accuracy"])


@pytest.mark.parametrize(
    ("model", "of_iris", "of_digits", "slack"),
    [
        ("gaussian-nb", 143, 1510, 0),
        ("gaussian-nb:smoothing=0.01", 144, 1652, 0),
        ("logistic", 143, 1739, 0.003),
        ("perceptron:multiclass=ovr", 135, 1696, 0.05),  # Its answer depends on the order.
        ("perceptron:multiclass=ovo", 138, 1718, 0.05),
        ("svm:multiclass=ovr", 137, 1718, 0.01),
        ("svm:multiclass=ovo", 145, 1762, 0.01),
        ("svm:kernel=rbf,multiclass=ovo,scale=false", 144, 1774, 0.007),
    ],
)
def test_each_model_gets_its_known_number_right(iris, digits, model, of_iris, of_digits, slack):
    assert correct(iris, model) == pytest.approx(of_iris, rel=slack)
    assert correct(digits, model) == pytest.approx(of_digits, rel=min(slack, 0.015))


@pytest.mark.parametrize(
    ("model", "least"), [("svm:kernel=rbf", 0.98), ("perceptron:kernel=poly", 0.96)]
)
def test_the_kernels_need_no_settings_on_digits(digits, model, least):
    assert correct(digits, model) >= least * len(digits)


def test_a_gamma_of_1_on_raw_digits_is_no_better_than_guessing(digits):
    few = sentikit.load(digits.samples[:400], digits.labels[:400])

    assert correct(few, "svm:kernel=rbf,gamma=1", scale=False, folds=2) / 400 < 0.15


def test_five_against_the_rest_shows_what_accuracy_hides(digits):
    result = sentikit.evaluate(digits, ["logistic", "gaussian-nb"], positive=5)

    assert result.labels == ["5", "not 5"]
    assert result["majority"]["accuracy"] == pytest.approx(0.8987, abs=5e-5)
    assert result["logistic"]["accuracy"] == pytest.approx(0.9905, abs=0.002)
    assert result["logistic"]["per_class"]["5"]["f1"] == pytest.approx(0.9526, abs=0.01)
    assert result["gaussian-nb"]["average_precision"] == pytest.approx(0.915, abs=0.01)


def test_all_digits_but_8_and_9_are_separable_and_so_is_every_pair(digits):
    found = sentikit.separable(digits, pairs=True).to_dict()

    assert [digit for digit, yes in found["rest"].items() if not yes] == ["8", "9"]
    assert [pair["separable"] for pair in found["pairs"]] == [True] * 45


@pytest.mark.parametrize(("scale", "ari"), [(False, 0.67), (True, 0.47)])
def test_k_means_has_its_known_agreement_with_the_digits(digits, scale, ari):
    assert sentikit.cluster(digits, scale=scale).agreement["ari"] == pytest.approx(ari, abs=0.07)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("digit", ["1", "3"])
def test_a_perceptron_can_fail_on_a_digit_that_is_separable(digits, digit):
    y = [label == digit for label in digits.labels]

    assert not sentikit.Perceptron(max_epochs=1000).fit(digits.samples, y).converged_
