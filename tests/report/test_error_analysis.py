"""Error rates by factor, and the sentence that misled a model, on data with a planted answer."""

import pytest
from scipy.stats import fisher_exact

import sentikit

TRAIN = sentikit.load(["good", "bad"] * 5, ["pos", "neg"] * 5)


def report_on(sketch, texts, labels, **options):
    test = sentikit.load(texts, labels)
    return sketch(sentikit.evaluate(TRAIN, "multinomial-nb", test=test), **options)


def test_a_planted_weakness_is_found_and_an_absent_one_is_not(sketch):
    cases = {"it is so good": "pos", "it isn't so good": "neg", "it is but good": "pos"}
    cases |= {"it isn't but good": "neg"}
    texts = [f"{text} {n}" for n in range(10) for text in cases]
    report = report_on(sketch, texts, list(cases.values()) * 10)
    rows = {row["Group"]: (row["Size"], row["Errors"]) for row in report.table("error-rates")}

    assert rows == {
        "without negation": ("20", "0"), "with negation": ("20", "20"),
        "without “but”": ("20", "10"), "with “but”": ("20", "10"),
    }  # fmt: skip
    assert "varies with negation: 0.0% without negation, against 100.0% with" in report.paper
    assert "by “but” are not significant" in report.paper


def test_lengths_are_cut_in_thirds_and_tested_by_fisher(sketch):
    texts = [f"good {n}" + " word" * n for n in range(30)]
    labels = ["neg"] + ["pos"] * 23 + ["neg"] * 6
    short, _, long = report_on(sketch, texts, labels).table("error-rates")

    assert (short["Group"], short["Errors"]) == ("texts of up to 11 words", "1")
    assert (long["Group"], long["Errors"]) == ("texts of over 21 words", "6")
    expected = fisher_exact([[1, 9], [6, 4]]).pvalue
    assert float(short["Adjusted p"]) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("excerpts", [True, False])
def test_the_misleading_sentence_is_quoted_and_not_the_opening(sketch, excerpts):
    text = "It opens in a town. " * 12 + "Only Mr. Smith is good. It ends in a town."
    page = report_on(sketch, [text, "good"], ["neg", "pos"], excerpts=excerpts).page

    assert ("> Only Mr. Smith is good.\n" in page) == excerpts
    assert "It opens" not in page


def test_a_few_numbers_are_drawn_in_pairs_and_training_is_set_beside_testing(iris_report):
    model = iris_report.results["models"][0]
    training = iris_report.table("result")[0]["Training accuracy (%)"]

    assert "(figures/pairs.png)" in iris_report.paper
    assert float(training) == pytest.approx(100 * model["training_accuracy"], abs=0.051)
    assert "held-out accuracy (%) in each epoch" in iris_report.page
