"""The student's own sections, and the placeholders in them."""

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

import sentikit
from sentikit.cli.commands import app
from sentikit.experiment.report import my_text
from sentikit.experiment.report.context import Report
from sentikit.learners.learner import Learner


@pytest.fixture(scope="module")
def result(sample):
    return sentikit.evaluate(sample, ["multinomial-nb", "logistic:C=0.5"], folds=2)


@pytest.fixture
def with_text(sketch, result, tmp_path):
    def with_text(text):
        content = text if isinstance(text, bytes) else text.encode()
        (tmp_path / "my-text.md").write_bytes(content)
        report = sketch(result, tmp_path, brief=True)
        assert report.files()["my-text.md"] == content
        return report

    return with_text


def test_the_first_run_asks_questions_that_the_next_leaves_out(sketch, result, tmp_path):
    first = sketch(result, tmp_path, brief=True).files()

    assert f"{100 * result['multinomial-nb']['accuracy']:.1f}%" in first["my-text.md"].decode()
    assert b"# Introduction" not in first["report.md"]
    assert sketch(result, tmp_path, brief=True).files() == first


def test_sections_take_their_places_and_empty_ones_are_left_out(with_text):
    report = with_text(
        "## Conclusions\nIt *works*.\n# Future work\nMore.\n# Discussion\n<!-- Why? -->\n"
        "\nIntroduction\n---\nFirst."
    )

    assert report.headings[1:] == [
        "Summary", "Introduction", "Data", "Method", "Results", "Error analysis", "Limitations",
        "Conclusion", "Future work", "References",
    ]  # fmt: skip
    assert "## Conclusion\n\nIt *works*.\n### Future work\nMore.\n" in report.page
    assert "<p>It <em>works</em>.</p>\n<h3>Future work</h3>" in report.html


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_however_it_was_saved(with_text, encoding):
    report = with_text("# Discussion\r\n\r\nIt is naïve.\r\n".encode(encoding))

    assert "## Discussion\n\nIt is naïve.\n\n## Limitations" in report.page


def test_placeholders_are_filled_but_not_in_code_or_formulas(with_text, result):
    right = sum(result.models["logistic:C=0.5"].predicted == result.truth)
    kept = r"`{a.b}` \{c.d} $\frac{TP}{TP + FP}$ {pos, neg}"
    report = with_text(
        "# Discussion\n{logistic:C=0.5.accuracy}, _{logistic:C=0.5.errors}_, "
        f"{{majority.accuracy}} in {{table.result}}. {kept}"
    )

    assert f"{right / 2:.1f}%, _{200 - right}_, 50.0% in Table 1. {kept}" in report.page


def test_a_table_or_figure_is_not_named_twice(with_text):
    report = with_text(
        "# Discussion\nTable {table.result}, figure\n{figure.confusion}, a stable {table.result}, "
        "the figure {majority.accuracy}"
    )

    assert "\nTable 1, Figure 1, a stable Table 1, the figure 50.0%" in report.page


def test_a_name_that_starts_a_sentence_has_a_capital(with_text):
    text = "{0} lost. *{0}* is, e.g. {1} or\n{1}\n\n{0}"
    report = with_text("# Discussion\n" + text.format("{majority.name}", "{majority.name}"))

    assert text.format("The majority baseline", "the majority baseline") in report.page


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Discussion\n{majority.acuracy}", "Did you mean 'majority.accuracy'"),
        ("# Discussion\n{accuracy}", "unknown placeholder {accuracy}"),
        ("Lost words\n# Discussion", "outside its sections: 'Lost words'"),
        ("# Discussion\n<!-- Why?\nBecause.", "never ends it"),
        ("# Discussion\n```\ncode", "never ends it"),
        ("# Discussion\n![mine](mine.png)", "has a picture"),
    ],
)
def test_what_would_be_lost_or_wrong_is_refused(with_text, tmp_path, text, message):
    with pytest.raises(sentikit.InputError, match=message):
        with_text(text)

    assert [path.name for path in tmp_path.iterdir()] == ["my-text.md"]


def test_html_stays_text(with_text):
    report = with_text("# Discussion\n<script>x</script> [a](javascript:b) `<i>` p < 0.05\x1b")
    page = BeautifulSoup(report.html, "html.parser")

    assert not page.select("script, a, i")
    assert "<script>x</script>" in page.main.text
    assert r"\<script>x\</script>" in report.page and r"`<i>` p < 0.05\x1b" in report.page


def test_an_edited_page_points_to_my_text(sketch, result, tmp_path):
    sketch(result, tmp_path, brief=True)
    (tmp_path / "report.md").write_text("My discussion")

    with pytest.raises(sentikit.InputError, match=r"Write your own text in .*my-text\.md"):
        sketch(result, tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{logistic.acuracy}", "Did you mean 'logistic.accuracy'"),
        ("{svm.pos.recall}", "unknown placeholder {svm.pos.recall}"),
        ("<!-- Why?", "never ends it"),
    ],
)
def test_a_fault_is_refused_before_any_training(tmp_path, monkeypatch, text, message):
    (tmp_path / "my-text.md").write_text(f"# Discussion\n{text}")
    monkeypatch.delattr(Learner, "fit")

    outcome = CliRunner().invoke(app, ["evaluate", "sample", "--report", str(tmp_path)])

    assert outcome.exit_code == 2
    assert message in " ".join(outcome.stderr.split())


def test_the_early_check_passes_every_placeholder_that_exists(sample, tmp_path):
    stars = [1 + row % 3 for row in range(len(sample))]
    several = [(label, "x") if row % 2 else (label,) for row, label in enumerate(sample.labels)]
    options = {"models": "multinomial-nb", "vary": {"alpha": [0.5, 1]}, "folds": 2, "f_beta": 2}
    for data in sentikit.load(sample.samples, stars), sentikit.load(sample.samples, several):
        result = sentikit.evaluate(data, **options)
        names = [*my_text.placeholders(Report(result)), "table.result", "figure.confusion"]
        text = " ".join(f"{{{name}}}" for name in names)
        (tmp_path / "my-text.md").write_text(f"# Discussion\n{text}")

        assert list(sentikit.evaluate(data, report_folder=tmp_path, **options)) == list(result)
