"""What a report says about each kind of data and of experiment."""

import csv
import re
from decimal import Decimal

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

import sentikit


def test_what_does_not_apply_is_absent(text_report, iris_report):
    assert "Separability" not in text_report.page
    assert "tables/choices.csv" not in text_report.files()
    assert "One naive Bayes decision" not in iris_report.headings


def test_every_numbered_table_and_figure_has_both_its_files(text_report):
    files, page = text_report.files(), text_report.page
    for word, kinds in (("Figure", ("png", "pdf")), ("Table", ("csv", "tex"))):
        numbers = re.findall(rf"\*\*{word} (\d+)\.\*\*", page)
        one, other = ({n[:-4] for n in files if "/" in n and n.endswith(kind)} for kind in kinds)

        assert numbers == [str(number) for number in range(1, len(one) + 1)]
        assert one == other
    assert set(re.findall(r"\]\(([^)]+)\)", page)) <= set(files)


def test_the_report_converts_with_pandoc(text_report, tmp_path):
    text_report.pandoc("-o", tmp_path / "report.docx")

    assert text_report.pandoc("-t", "html", "--mathml").count("<table") == text_report.page.count(
        "**Table "
    )


def test_non_convergence_is_a_limitation_without_its_advice(iris_report):
    assert (
        "- Training did not converge: the perceptron stopped at its epoch limit.\n"
        in iris_report.paper
    )


def test_only_setosa_is_separable_until_the_degree_2_map(iris_report):
    rows = iris_report.table("separability")

    assert [(row["Class"], row["Against"]) for row in rows if row["Separable"] != "yes"] == [
        ("versicolor", "the rest"), ("virginica", "the rest"), ("versicolor", "virginica"),
    ]  # fmt: skip
    assert {row["With a degree-2 map"] for row in rows} == {"yes"}


def test_separability_is_skipped_with_a_sentence_on_large_data(sketch, tmp_path):
    rows = (f"{i % 7},{i % 11},{'ab'[i % 2]}" for i in range(6000))
    (tmp_path / "large.csv").write_text("\n".join(["u,v,label", *rows]))
    report = sketch(sentikit.evaluate(tmp_path / "large.csv", "gaussian-nb", folds=2))

    assert "too large to test quickly for linear separability" in report.page


def test_mistakes_on_digits_are_shown_as_images(sketch):
    report = sketch(sentikit.evaluate("digits", "gaussian-nb", positive="5", folds=2))

    assert "1,797 images, each of 8 × 8 grey pixels" in report.paper
    for name in ("examples", "chi2-maps", "mistakes"):
        assert f"(figures/{name}.png)" in report.paper


def test_the_printed_pushes_sum_exactly_to_the_score_in_the_predictions(text_report):
    predictions = {(row["model"], row["id"]): row for row in text_report.rows("predictions.csv")}
    for row in text_report.table("mistakes-by-model"):
        own = predictions[text_report.id(row["Model"]), row["Instance"]]

        assert Decimal(row["Pushes"]) + Decimal(row["Bias"]) == Decimal(row["Lead"])
        assert float(row["Lead"]) == pytest.approx(
            float(own[f"score:{row['Predicted']}"]), abs=0.005
        )


def test_the_instances_that_all_get_wrong_are_those_in_the_predictions(text_report, sample):
    rows = [row for row in text_report.rows("predictions.csv") if row["model"] != "majority"]
    solved = {row["id"] for row in rows if row["truth"] == row["prediction"]}

    assert {row["Instance"] for row in text_report.table("all-wrong")} == {*sample.ids} - solved


@pytest.mark.parametrize(
    ("model", "theirs"), [("multinomial-nb", MultinomialNB), ("bernoulli-nb", BernoulliNB)]
)
def test_the_worked_decision_has_scikit_learns_fractions(sketch, sample, model, theirs):
    report = sketch(sentikit.evaluate(sample, model, folds=4, tokens="whitespace", weight="count"))
    id, said = re.search(r"gives instance (\S+) the class (\w+)", report.page).groups()
    folds = np.array([row["fold"] for row in report.rows("predictions.csv")[: len(sample)]])
    texts, place = np.array(sample.samples), sample.ids.index(id)
    train, counter = folds != folds[place], CountVectorizer(analyzer=lambda t: t.lower().split())
    fitted = theirs().fit(counter.fit_transform(texts[train]), np.array(sample.labels)[train])
    c, (_prior, *terms, total) = ["neg", "pos"].index(said), report.table("naive-bayes")
    joint = fitted.predict_joint_log_proba(counter.transform(texts[[place]]))[0]

    assert float(total["x · ln ratio"]) == pytest.approx(joint[c] - joint[1 - c], abs=0.001)
    for row in (row for row in terms if row["x"]):
        expected = np.exp(fitted.feature_log_prob_[c, counter.vocabulary_[row["Term"]]])
        assert int(row[f"Count ({said})"]) / int(row[f"Total ({said})"]) == pytest.approx(expected)


@pytest.mark.parametrize("model", ["multinomial-nb", "bernoulli-nb"])
def test_without_smoothing_a_zero_count_is_shown_and_nothing_is_nan(sketch, sample, model):
    report = sketch(sentikit.evaluate(sample, model, vary={"alpha": [0, 1]}, folds=2))
    rows = report.table("naive-bayes")

    assert "a zero count gives probability zero" in report.paper
    assert "a tie goes to the first class, neg" in report.paper
    assert any(cell == "0" for row in rows for cell in row.values())
    assert rows[-1]["x · ln ratio"] in ("inf", "")
    assert not re.search(r"\b(nan|inf)\b|00000\.", report.page.partition("### Reproduction")[0])


def test_a_grid_has_a_table_a_curve_and_an_optimistic_best_cell(sketch, sample):
    vary = {"select": ["chi2", "mi"], "keep": [5, 10, 20, 50, 100, None]}
    result = sentikit.evaluate(sample, ["multinomial-nb", "bernoulli-nb"], vary=vary, folds=2)
    report, cell = sketch(result), result["bernoulli-nb[select=mi,keep=20]"]
    grid = {row["Model"]: row for row in report.table("grid-keep")}

    assert (
        grid["Bernoulli naive Bayes (terms ranked by MI)"]["20"] == f"{100 * cell['accuracy']:.1f}"
    )
    assert "figures/grid-keep.pdf" in report.files()
    assert "The best variant's score is optimistic" in report.paper
    assert len(report.table("result")) == 25
    assert "Tables and figures show the best variant of each model" in report.paper


def test_each_folds_tuning_is_listed(sketch, sample):
    result = sentikit.evaluate(sample, "multinomial-nb", tune={"alpha": [0.5, 5]}, folds=3)
    chosen = [f"α = {choice['alpha']}" for choice in result["multinomial-nb"]["chosen"]]

    assert [row["Choice"] for row in sketch(result).table("choices")] == chosen


def test_a_submitted_file_is_compared_with_the_model_most_like_it(
    sketch, sample, reviews, tmp_path
):
    answers, changed = reviews.predictions("logistic"), sample.ids[3:5]
    answers |= {id: "neg" if answers[id] == "pos" else "pos" for id in changed}
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "prediction"), *answers.items()])
    models = ["multinomial-nb", "logistic"]
    report = sketch(sentikit.evaluate(sample, models, folds=4, predictions=tmp_path / "mine.csv"))

    assert "is most like logistic regression. They differ on 2 of" in report.page
    assert {row["Instance"] for row in report.table("departures-1")} == {*changed}


def test_no_excerpts_keeps_every_text_out_of_every_file(sketch, reviews, text_report, sample):
    def quoted(report):
        everything = b"".join(report.files().values())
        return [text for text in sample.samples if text[:25].encode() in everything]

    assert quoted(text_report)
    assert not quoted(sketch(reviews, excerpts=False))


def test_the_baseline_alone_and_a_saved_model_each_get_a_report(sketch, sample):
    alone = sketch(sentikit.evaluate(sample, "majority"))
    model = sentikit.train(["good", "bad"], ["pos", "neg"], "multinomial-nb")
    saved = sketch(sentikit.evaluate(sample, model))

    assert "Only the baseline was run." in alone.page
    assert "tables/folds.csv" not in saved.files()
    assert "learned from the training part" not in saved.page


def test_a_large_grids_report_says_which_pairs_were_compared(sketch, sample):
    result = sentikit.evaluate(sample, "multinomial-nb", folds=2, vary={"alpha": range(1, 29)})

    report = sketch(result)

    assert len(report.table("comparisons")) == 28 + 27
    assert "only with the baseline and the leader" in report.files()["report.md"].decode()
