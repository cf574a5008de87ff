"""Whatever the labels, ids and texts hold, it stays text."""

import html
import re
import shutil
import subprocess
import warnings

import pytest
from bs4 import BeautifulSoup

import sentikit
from sentikit.pages import markdown
from sentikit.pages.blocks import Bullets, Text
from sentikit.pages.panels import Lettering

HOSTILE = [
    "=SUM(A1)", "<script>alert(1)</script>", "$x^$ and $y$", r"\input{secret}", "a|b *c* _d_ `e`",
    "[f](http://example.com) ![g](h)", "# i &amp; @j ~~k~~ ^l^", "50% -- more...",
    "www.example.com", "1. one", "- two", "(a) three", "Table: four", "> five", ":smile: {.six}",
]  # fmt: skip
LABELS = [*HOSTILE[:5], "\x1b[31mred"]
PLAIN_NODES = {"Str", "Space", "SoftBreak", "Span", "Plain", "Para", "Header", "BulletList"}


def dataset(labels, each=4, extra=()):
    rows = range(len(labels) * each)
    texts = [" ".join([f"w{i % len(labels) * (i % 5 > 0)}", *extra[i % 7 :]]) for i in rows]
    ids = [f"{i}{extra[i % len(extra)]}" if extra else str(i) for i in rows]
    return sentikit.Dataset(texts, [labels[i % len(labels)] for i in rows], ids, name=labels[1])


@pytest.fixture(scope="module")
def report(write):
    data = dataset(LABELS, extra=[*HOSTILE, "\x1b[2J"])
    return write(
        sentikit.evaluate(data, {"$m$|<b>": "multinomial-nb"}, folds=2, tokens="whitespace"),
        title=HOSTILE[1],
        author='"><img src=x onerror=alert(1)>',
    )


@pytest.mark.parametrize("dialect", ["gfm", "markdown"])
def test_a_paragraph_or_bullet_reads_back_as_it_was_written(read, tmp_path, dialect):
    paragraphs = [Text(text) for text in HOSTILE]
    (tmp_path / "report.md").write_text(
        markdown.page("Title", "", [*paragraphs, Bullets(paragraphs)])
    )
    page = read(tmp_path)
    nodes = set(re.findall(r'"t":"(\w+)"', page.pandoc("-f", dialect, "-t", "json")))
    lines = page.pandoc("-f", dialect, "-t", "plain", "--wrap=none").splitlines()

    assert nodes - {"RawInline"} <= PLAIN_NODES  # The raw one is the span around a $.
    assert [line for line in lines if line][1 : len(HOSTILE) + 1] == HOSTILE


@pytest.mark.parametrize("dialect", ["gfm", "markdown"])
def test_labels_stay_in_their_cells_and_make_no_markup(report, dialect):
    page = report.pandoc("-f", dialect, "-t", "html", "--wrap=none", "--mathjax")
    cells = {
        html.unescape(re.sub("</?span>", "", cell))
        for cell in re.findall(r"<td[^>]*>(.*?)</td>", page)
    }

    assert {*HOSTILE[:5], r"\x1b[31mred"} <= cells
    assert not re.search(r'<(script|em|del|sup|b)\b|class="(math inline|citation)|href="http', page)


def test_the_html_has_no_element_but_ours_and_keeps_the_text(report):
    page = BeautifulSoup(report.html, "html.parser")

    assert not page.select("script, a, b, link, [onerror]")
    assert all(image["src"].startswith("data:image/png") for image in page.select("img"))
    assert page.title.text == page.h1.text == HOSTILE[1]
    assert {*HOSTILE[:5], r"\x1b[31mred"} <= {cell.text for cell in page.select("td")}


def test_no_page_or_table_holds_a_terminal_escape(report):
    names = [name for name, content in report.files().items() if b"\x1b" in content]

    assert [name for name in names if name.endswith((".md", ".html", ".tex", ".json"))] == []
    assert [name for name in names if name.startswith("tables/")] == []


def test_no_csv_cell_is_a_formula_and_json_is_unaltered(report):
    rows = [row for name in report.files() if name.endswith(".csv") for row in report.rows(name)]
    cells = {cell for row in rows for cell in (*row, *row.values())}

    assert "'=SUM(A1)" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert report.results["labels"] == sorted(LABELS)


def test_latex_holds_no_command_but_ours(report):
    tables = b"".join(content for name, content in report.files().items() if name.endswith(".tex"))

    assert rb"\textbackslash{}input\{secret\}" in tables
    assert rb"\input" not in tables


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles_with_no_package(report, iris_report, tmp_path):
    tables = [path for each in (report, iris_report) for path in each.folder.glob("tables/*.tex")]
    body = "\n".join(path.read_text(encoding="utf-8") for path in tables)
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=batchmode", "all"], cwd=tmp_path)

    assert done.returncode == 0


def test_forty_long_chinese_labels_are_drawn_without_a_warning(write, caplog):
    data = dataset([f"非常好的电影，值得再看一遍 {number}" for number in range(40)])
    evaluation = sentikit.evaluate(data, "multinomial-nb", folds=2)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        page = write(evaluation).page

    assert "the 30 classes with most errors." in page
    assert not [record for record in caplog.records if "findfont" in record.message]


def test_a_name_that_no_font_has_is_explained_in_the_caption(sketch):
    result = sentikit.evaluate(dataset(["plain", "odd \U0010fffd"]), "multinomial-nb", folds=2)

    assert "Names in full: (1) odd \U0010fffd." in sketch(result, brief=True).page


def test_names_that_begin_alike_stay_apart_when_shortened():
    lettering = Lettering()
    names = [lettering.fit(name, 12) for name in ("short", "a long name, one", "a long name, two")]

    assert names == ["short", "a long … (1)", "a long … (2)"]
    assert lettering.key() == " Names in full: (1) a long name, one; (2) a long name, two."
