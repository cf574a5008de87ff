"""Names, numbers and cross-references that a marker would check against one another."""

import re
from fractions import Fraction

from scipy.sparse import csr_array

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

    assert (row["Accuracy (%)"], row["Macro R"]) == ("85.1", "0.851")


def test_the_summary_says_whom_the_leader_beats_and_whom_it_does_not(sketch, sample):
    models = {"A": NB, "B": NB, "C": f"{NB}:keep=1"}
    paper = sketch(sentikit.evaluate(sample, models)).paper

    assert "significantly better than C and the majority baseline, but not than B (" in paper


def test_rankings_that_differ_only_in_order_say_so(sketch):
    # χ² puts "common" first, and MI puts "rare" first.
    texts = ["common rare"] * 10 + ["common"] * 13 + ["x"] * 7 + ["common"] * 9 + ["x"] * 21
    data = sentikit.load(texts, ["pos"] * 30 + ["neg"] * 30)
    report = sketch(sentikit.evaluate(data, NB, folds=2))
    pos = [row for row in report.table("ranking") if row["Class"] == "pos"]

    assert float(pos[0]["MI (bits)"]) < float(pos[1]["MI (bits)"])
    assert "MI picks the same terms in another order" in report.paper


def test_every_table_and_figure_is_named_in_the_text_before_it(text_report, iris_report):
    for page in (text_report.page, iris_report.page):
        for caption in re.finditer(r"\*\*((?:Table|Figure) \d+)\.\*\*", page):
            section = page[: caption.start()].rpartition("\n#")[2]

            assert re.search(rf"\. See .*{caption[1]}\b", section)


def test_the_tables_files_hold_plain_numbers_one_to_a_cell(text_report, iris_report):
    for report in (text_report, iris_report):
        names = [name for name in report.files() if re.fullmatch(r"tables/.*\.csv", name)]
        for cell in (cell for name in names for row in report.rows(name) for cell in row.values()):
            if re.fullmatch(r"[^A-Za-z]*\d[^A-Za-z]*|\d+ of \d+|no \(.*", cell):
                assert re.fullmatch(r"-?\d+(\.\d+)?", cell)


def test_skipped_checks_are_left_out(text_report):
    skipped = [c["message"] for c in text_report.results["checks"] if c["status"] == "skip"]

    assert skipped
    assert not [message for message in skipped if message in text_report.page]


def test_each_file_is_credited_with_its_own_rows(sketch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, size in (("old.csv", 8), ("new.csv", 3)):
        rows = [f"good film {n},pos\nbad film {n},neg\n" for n in range(size)]
        (tmp_path / name).write_text("text,label\n" + "".join(rows))
    result = sentikit.evaluate("old.csv", NB, test="new.csv")
    paper, printed = sketch(result).paper, " ".join(result.summary().split())

    assert "from old.csv, has 16 texts" in paper and "from new.csv, has 6 texts" in paper
    assert "22" not in paper.partition("## Method")[0]
    assert "old.csv: 16 training instances, 2 classes; word presence;" in printed


def test_a_test_of_macro_f1_is_not_given_with_wins(sketch, sample):
    result = sentikit.evaluate(sample, [NB, "logistic"], folds=2, metric="macro-f1")
    report = sketch(result)

    assert not re.search(r"(?i)\bwins\b|Only the first", report.page + result.summary())
    assert report.table("comparisons")[0]["Score of A"] == figure(result[NB]["macro"]["f1"])


def test_a_lexicon_cannot_leak_and_can_be_worse_than_the_baseline(sketch, tmp_path):
    (tmp_path / "upside-down.txt").write_text("good\t-2\nbad\t2\n")
    texts = ["this one is a good film", "this one is a bad film"] * 20
    lexicon = f"lexicon:file={tmp_path / 'upside-down.txt'}"
    result = sentikit.evaluate(texts, ["pos", "neg"] * 20, lexicon, split="round-robin")
    warnings = {check.name: check.message for check in result.checks if check.status == "warn"}

    assert list(warnings) == ["baseline"]
    assert "is significantly worse" in warnings["baseline"]
    assert "It is significantly worse than that baseline" in sketch(result).paper


def test_digits_have_no_distance(sketch):
    result = sentikit.evaluate("digits", "perceptron:max_epochs=2", folds=2, jobs=1)

    assert "κ" not in result.summary() and "mae" not in result["majority"]
    assert "κ" not in sketch(result, brief=True).page


def test_numbered_species_have_no_distance_unless_it_is_asked_for():
    numbered = sentikit.load("iris").samples, [0] * 50 + [1] * 50 + [2] * 50

    assert "MAE" not in sentikit.evaluate(*numbered, "majority").summary()
    assert "MAE" in sentikit.evaluate(*numbered, "majority", metric="mae").summary()


def test_with_three_classes_no_table_hides_one_and_errors_add_up(sketch, sample):
    labels = [label if i % 3 else "mixed" for i, label in enumerate(sample.labels)]
    result = sentikit.evaluate(sample.samples, labels, [NB, "logistic"], folds=2)
    report = sketch(result)
    a, b = (result.models[id].predicted != result.truth for id in (NB, "logistic"))

    assert f"All the classifiers are wrong on {sum(a & b)} texts" in report.page
    for name, column in ("ranking", "Class"), ("weights", "Towards"):
        assert [row[column] for row in report.table(name)[:6]] == list(result.labels) * 2


def test_long_class_names_that_begin_alike_are_drawn_whole(sketch, monkeypatch):
    def record(axes, names, **style):
        drawn.append([name.replace("\n", " ") for name in names])

    labels = [f"Somewhat disappointed by the whole experience, {end}" for end in ("now", "then")]
    result, drawn = sentikit.evaluate(["bad", "good"] * 4, labels * 4, NB, folds=2), []
    for method in ("set_yticklabels", "set_xticklabels"):
        monkeypatch.setattr(f"matplotlib.axes.Axes.{method}", record)
    report = sketch(result, brief=True)

    assert drawn == [[f"#1: {labels[0]}", f"#2: {labels[1]}"], ["#1", "#2"]]
    assert "Names in full" not in report.page


def test_an_id_is_printed_as_a_placeholder_needs_it_and_idle_settings_are_left_out(sketch):
    result = sentikit.evaluate("iris", "svm:kernel=rbf", vary={"C": [1, 2], "tol": [0.1]}, folds=2)
    report = sketch(result)

    assert "<td>svm:kernel=rbf[C=1,tol=0.1]</td>" in report.html
    assert r"svm:kernel=rbf\[C=1,tol=0.1\]" in report.page
    assert not re.search("loss|degree", report.table("settings")[0]["Settings"])


def test_the_median_length_is_given(sketch):
    data = sentikit.load(["a", "bb", "ccc", "dddd", "e" * 50], ["x", "y", "x", "y", "x"])

    assert "median text has 3 characters" in sketch(sentikit.evaluate(data, NB, folds=2)).paper


def test_a_grid_of_floats_and_bernoullis_features_are_worded_truly(sketch, sample):
    vary = {"alpha": [0.1 * 3, 1.0]}
    result = sentikit.evaluate(sample, "bernoulli-nb", weight="count", vary=vary, folds=2)
    report = sketch(result, brief=True)

    assert "Variants are run with α = 0.3 or α = 1." in report.paper
    assert list(report.table("grid-alpha")[0]) == ["Model", "0.3", "1"]
    assert "its count in the text. For Bernoulli naive Bayes, x is only 1 or 0." in report.paper


def test_sparse_numbers_are_not_said_to_be_centred(sketch):
    result = sentikit.evaluate(csr_array([[0, 1], [2, 0]] * 4), ["a", "b"] * 4, "logistic", folds=2)

    assert "is a feature x, scaled for logistic regression." in sketch(result, brief=True).paper
