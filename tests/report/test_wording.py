"""Names, numbers and cross-references that a marker would check against one another."""

import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup

import sentikit
from sentikit._support.display import figure, percent

NB = "multinomial-nb"


def test_a_learning_curve_stops_at_the_labels_that_exist(sketch, sample):
    result = sentikit.evaluate(sample, NB, vary={"labelled": [10, 50, 5000]}, folds=4)
    report, axes = sketch(result), result.plot_setting("labelled")

    assert "5,000" not in report.page
    assert report.table("result")[2]["Model"] == "Multinomial naive Bayes (150 labels)"
    assert list(report.table("grid-labelled")[0]) == ["Model", "10", "50", "150"]
    assert list(axes.lines[0].get_xdata()) == [10, 50, 150]


def test_every_half_is_rounded_up():
    for right in range(1, 2000, 2):
        tenths = (right + 1) // 2

        assert percent(right / 2000) == f"{tenths // 10}.{tenths % 10}%"
        assert Fraction(figure(right / 2000)) == Fraction(tenths, 1000)


def test_accuracy_and_an_equal_macro_recall_are_rounded_alike(sketch):
    labels = ["pos", "neg"] * 1000
    texts = [{"pos": "good", "neg": "bad"}[label] for label in labels]
    test = sentikit.load(texts[1:300] + texts[299:], labels)  # The first 299 are wrong.
    row = sketch(sentikit.evaluate(sentikit.load(texts, labels), NB, test=test)).table("result")[0]

    assert (row["Accuracy"], row["Macro R"]) == ("85.1%", "0.851")


def test_the_summary_says_whom_the_leader_beats_and_whom_it_does_not(sketch, sample):
    models = {"A": NB, "B": NB, "C": f"{NB}:keep=1"}
    paper = sketch(sentikit.evaluate(sample, models)).paper

    assert "significantly better than C and the majority baseline, but not than B (" in paper


def test_rankings_that_differ_only_in_order_say_so(sketch):
    # χ² puts "common" first, and MI puts "rare" first.
    texts = ["common rare"] * 10 + ["common"] * 13 + ["x"] * 7 + ["common"] * 9 + ["x"] * 21
    data = sentikit.load(texts, ["pos"] * 30 + ["neg"] * 30)
    report = sketch(sentikit.evaluate(data, NB, folds=2))
    pos = [row for row in report.table("ranking-chi2") if row["Class"] == "pos"]

    assert float(pos[0]["MI (bits)"]) < float(pos[1]["MI (bits)"])
    assert "MI picks the same terms in another order" in report.paper
    assert "gives the same terms in another order." in report.page


@pytest.fixture(scope="module")
def long_texts(sample):
    data = sentikit.load([f"{text} " * 8 for text in sample.samples], sample.labels)
    return data, sentikit.evaluate(data, [NB, "perceptron"], folds=2)


def test_quotations_say_whose_mistakes_they_are_and_end_with_a_whole_word(sketch, long_texts):
    data, result = long_texts
    report = sketch(result)
    best = max([NB, "perceptron"], key=lambda id: result[id]["accuracy"])
    name = {NB: "multinomial naive Bayes", "perceptron": "the perceptron"}[best]
    headings = BeautifulSoup(report.html, "html.parser").find_all("h3")
    [heading] = [each for each in headings if each.text == f"Texts that {name} gets wrong"]
    quote = heading.find_next_sibling("blockquote")
    place = data.ids.index(quote.footer.text.split()[1].rstrip(","))

    assert result.predictions(best)[data.ids[place]] != data.labels[place]
    assert quote.p.text.endswith(" …")
    assert data.samples[place].startswith(quote.p.text.removesuffix("…"))


def test_the_perceptrons_pushes_are_whole_numbers_and_its_table_counts_epochs(sketch, long_texts):
    report = sketch(long_texts[1])

    assert all(re.fullmatch(r"'?[+-]\d+", row["Total"]) for row in report.table("mistakes-2"))
    assert "The number of epochs" in report.page


def test_the_prose_points_to_the_right_tables_and_figures(text_report):
    paper = text_report.paper
    figure, table = re.search(r"See (Figure \d) and (Table \d)\.", paper).groups()

    assert f"**{figure}.** Confusion matrices" in paper
    assert f"**{table}.** The most confident mistakes" in paper


def test_the_median_length_is_given(sketch):
    data = sentikit.load(["a", "bb", "ccc", "dddd", "e" * 50], ["x", "y", "x", "y", "x"])

    assert "median text has 3 characters" in sketch(sentikit.evaluate(data, NB, folds=2)).paper
