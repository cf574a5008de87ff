"""The part before the appendix: a short paper, for a reader who has not seen the command line."""

import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import ShuffleSplit
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from typer.testing import CliRunner

import sentikit
from sentikit.classifiers.traits import Description, Reference, Traits
from sentikit.cli.commands import app
from sentikit.learners import MODELS
from sentikit.learners.baseline import Baseline
from sentikit.learners.learner import Learner

NB = "multinomial-nb"


def summary(report):
    return report.page.partition("## Summary\n\n")[2].partition("\n")[0]


def names(report):
    return [row["Model"] for row in report.table("result")]


def test_the_default_report_on_polarity_is_short_and_complete(sketch, shared):
    report = sketch(sentikit.evaluate(shared / "corpora" / "review_polarity.tar.gz"))
    paper = report.paper

    assert len(paper.split()) <= 2300  # Even the bars between a table's cells are counted.
    assert paper.count("**Table ") <= 6
    assert paper.count("**Figure ") <= 5
    for wanted in ("By χ²", "MI", "in each fold", "Macro F1", "Micro", "Precision-recall"):
        assert wanted in paper


def test_it_has_a_papers_sections_and_a_summary_of_four_sentences(text_report, iris_report):
    for report in (text_report, iris_report):
        assert report.headings[1:9] == [
            "Summary", "Data", "Method", "Results", "Error analysis", "Limitations", "References",
            "Appendix",
        ]  # fmt: skip
        assert len(re.findall(r"\.(?: [A-Z]|$)", summary(report))) == 4


def test_the_command_line_gives_the_title_and_author(sketch, read, tmp_path):
    command = ["evaluate", "sample", "-m", "majority", "--title", "Task 1", "--author", "Ada"]

    assert CliRunner().invoke(app, command).exit_code == 2
    assert CliRunner().invoke(app, [*command, "--report", str(tmp_path)]).exit_code == 0
    assert read(tmp_path).page.startswith("# Task 1\n\nAda\n")
    assert "<h1>Task 1</h1>\n<p>Ada</p>" in read(tmp_path).html


def test_each_kind_of_model_is_named_described_and_cited(sketch, sample, tmp_path):
    (tmp_path / "words.txt").write_text("good\t2\nbad\t-2\n")
    lexicon = f"lexicon:file={tmp_path / 'words.txt'},threshold=1"
    models = [*(m for m in MODELS if m not in ("lexicon", "gaussian-nb", "majority")), lexicon]
    report = sketch(sentikit.evaluate(sample, [*models, "english", LinearSVC()], hold_out=0.5))
    body, _, references = report.paper.partition("## References")
    cited = set(re.findall(r"\(([A-Z][a-z]+)[^()]* (\d{4})\)", body.partition("**LinearSVC")[0]))

    assert {
        "Lexicon classifier (words.txt, threshold = 1)", "Built-in model english", "LinearSVC",
    } <= set(names(report))  # fmt: skip
    formulas = len(models) + 2  # Logistic regression and NBSVM have two each.
    assert (body.count("$$"), report.html.count("<math")) == (2 * formulas, formulas)
    assert "is scikit-learn's LinearSVC" in body
    assert len(cited) >= 9
    assert all(re.search(rf"- {author}, .*\({year}\)", references) for author, year in cited)


@pytest.mark.parametrize(
    ("models", "options", "expected"),
    [
        (
            "logistic", {"vary": {"keep": [1000, None]}},
            ["Logistic regression (top 1,000 terms)", "Logistic regression (all terms)"],
        ),
        (
            [NB, f"{NB}:ngrams=1-2,alpha=0.5"], {"weight": "count"},
            ["Multinomial naive Bayes", "Multinomial naive Bayes (α = 0.5, unigrams and bigrams)"],
        ),
        ([NB, NB], {}, ["Multinomial naive Bayes", "Multinomial naive Bayes #2"]),
        (NB, {"start_from": "english"}, ["Multinomial naive Bayes (started from english)"]),
        ({"my model": NB}, {}, ["my model"]),
        ([sentikit.SVM(C=1), sentikit.SVM(C=2)], {}, ["SVM (C = 1)", "SVM (C = 2)"]),
    ],
)  # fmt: skip
def test_a_name_says_what_sets_a_model_apart(sketch, sample, models, options, expected):
    assert names(sketch(sentikit.evaluate(sample, models, folds=2, **options)))[:-1] == expected


def test_no_id_or_option_is_shown_before_the_settings(sketch, sample):
    vary = {"keep": [5, 50], "select": ["chi2", "mi"]}
    report = sketch(sentikit.evaluate(sample, [NB, "perceptron:max_epochs=1"], vary=vary, folds=2))
    page = report.page.partition("### Reproduction")[0]

    assert re.search(r"not converge: the perceptron \(epoch limit = 1, top \d+ terms by", page)
    assert not re.search(r"multinomial-nb|keep=|chi2|max_epochs|--[a-z]", page)


@pytest.mark.parametrize(
    ("options", "metric"),
    [({"significance": "permutation"}, "macro-F1"), ({"metric": "mae"}, "mean absolute error")],
)
def test_one_model_is_called_best_and_the_metric_is_named(sketch, sample, options, metric):
    stars = [1 if label == "neg" else 4 + (i % 5 == 0) for i, label in enumerate(sample.labels)]
    vary = {"alpha": [0.01, 1, 100]}
    result = sentikit.evaluate(sentikit.load(sample.samples, stars), NB, vary=vary, **options)
    report = sketch(result)
    scores = [result[id] for id in result]
    best = max(scores, key=lambda s: -s["mae"] if "metric" in options else s["macro"]["f1"])
    name = f"naive Bayes (α = {best['varied']['alpha']})"

    assert re.search(rf"{re.escape(name)} has the \w+est {metric}", summary(report))
    assert f"The best is multinomial {name}" in report.paper
    assert report.table("result")[0]["Quadratic κ"] == f"{scores[0]['quadratic_kappa']:.3f}"


def test_a_tie_is_called_a_tie(sketch, sample):
    report = sketch(sentikit.evaluate(sample, {"A": NB, "B": NB}, folds=2))

    assert "A and B tie for the highest accuracy" in summary(report)
    assert "A is significantly better than the majority baseline, but not than B" in summary(report)


def test_a_tiny_p_is_not_shown_as_zero(sketch):
    data = sentikit.load(["good", "bad"] * 1500, ["pos", "neg"] * 1500)
    report = sketch(sentikit.evaluate(data, NB, folds=2))

    assert r"adjusted p \< 0.001" in summary(report)
    assert report.table("comparisons")[0]["p"] == "1e-300"


def test_the_data_section_counts_the_parts_apart_and_gives_the_relabelling(sketch, sample):
    train = sentikit.load(sample.samples, sample.labels, relabel={"pos": "good"})
    test = sentikit.load(["fine", "dull", "bad"], ["good", "neg", "neg"])
    paper = sketch(sentikit.evaluate(train, NB, test=test, labelled=20)).paper

    assert "has 200 texts: good (100) and neg (100)." in paper
    assert "The test part has 3 texts: good (1) and neg (2)." in paper
    assert "pos became good" in paper
    assert "using 20 instances for training and 3 for testing" in paper


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (
            {"hold_out": 0.25},
            "150 instances for training and 50 for testing. The test part is held",
        ),
        ({"split": "shuffled", "folds": 2}, "without regard to class"),
        ({"folds": ShuffleSplit(2, random_state=0)}, "The splits come from ShuffleSplit"),
        ({"group_column": "id", "folds": 2}, "Instances with the same id stay together"),
    ],
)
def test_the_method_says_how_the_data_was_divided(sketch, options, wanted):
    assert wanted in sketch(sentikit.evaluate("sample", NB, **options)).paper


def test_the_heaviest_terms_and_the_number_of_features_are_scikit_learns(sketch, sample):
    counter = CountVectorizer(analyzer=lambda text: text.lower().split(), binary=True)
    logs = MultinomialNB().fit(counter.fit_transform(sample.samples), sample.labels)
    ratios = np.diff(logs.feature_log_prob_, axis=0)[0]
    report = sketch(sentikit.evaluate(sample, NB, test=sample, tokens="whitespace"))
    (row,) = report.table("heaviest-terms")

    for label, sign in (("neg", -1), ("pos", 1)):
        shown = [
            sign * ratios[counter.vocabulary_[t]] for t in row[f"Towards {label}"].split(" · ")
        ]
        assert shown == pytest.approx(np.sort(sign * ratios)[::-1][:4])
    assert report.table("result")[0]["Features"] == str(len(ratios))


def test_examples_come_from_every_class(text_report):
    for name in ("mistakes", "all-wrong"):
        assert {row["True"] for row in text_report.table(name)[:2]} == {"neg", "pos"}


def test_rankings_that_agree_are_shown_once(sketch):
    data = sentikit.load(["good fun", "bad dull"] * 4, ["pos", "neg"] * 4)
    report = sketch(sentikit.evaluate(data, NB, folds=2))

    assert list(report.table("top-terms")[0]) == ["Class", "By χ²; MI picks the same terms"]
    assert [row["Term"] for row in report.table("ranking")] == ["bad", "dull", "fun", "good"]


class AlwaysLast(Learner):
    traits = Traits(reads="nothing")

    def describe(self, n_classes):
        source = Reference("Last 1999", "Last, A. (1999). Endings.")
        return [Description("the last resort", "ignores every {term}", (r"\hat{c} = k",), source)]

    def learn(self, train):
        return Baseline(self.spec).learn(train.part(np.flatnonzero(train.y == 1)))


def test_a_new_learner_needs_only_its_class_and_one_line(sketch, sample, monkeypatch):
    monkeypatch.setitem(MODELS, "last", f"{__name__}:AlwaysLast")

    paper = sketch(sentikit.evaluate(sample, "last", folds=2)).paper

    assert "**Last resort** ignores every term (Last 1999)." in paper
    assert "Last, A. (1999). Endings." in paper
