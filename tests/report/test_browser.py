"""report.html, alone in a folder, printed by a real browser."""

import os
import re
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from sentikit.experiment.report.my_text import SECTIONS

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-pdf-header-footer"
)


def printed(report, folder):
    if not (shutil.which("chromium") and shutil.which("pdftotext")):
        pytest.skip("chromium or poppler-utils is not installed")
    page, pdf = folder / "report.html", folder / "report.pdf"
    shutil.copy(report.folder / "report.html", page)
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    places = [f"--user-data-dir={folder / 'profile'}", f"--print-to-pdf={pdf}", page.as_uri()]
    subprocess.run(["chromium", *_FLAGS.split(), *as_root, *places], check=True, timeout=120)
    return pdf


@pytest.fixture(scope="module")
def pdf(text_report, tmp_path_factory):
    return printed(text_report, tmp_path_factory.mktemp("browser"))


@pytest.fixture(scope="module")
def pages(pdf):
    return subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8").split("\f")


def test_each_figure_is_printed_on_the_page_of_its_caption(text_report, pdf, pages):
    listing = subprocess.check_output(["pdfimages", "-list", pdf], encoding="utf-8")
    images = [int(page) for page in re.findall(r"^ *(\d+) +\d+ image", listing, re.MULTILINE)]
    caption = re.compile(r"(?m)^ *Figure \d+\. \w")  # The text names it only to end a paragraph.
    captions = [n for n, page in enumerate(pages, 1) for _ in caption.findall(page)]

    assert len(images) == text_report.page.count("**Figure ")
    assert images == captions


def test_a_table_is_whole_on_the_page_of_its_caption(text_report, pages):
    for number, table in enumerate(BeautifulSoup(text_report.html, "html.parser")("table"), 1):
        (page,) = [page for page in pages if f"Table {number}. " in page]
        below = page.partition(f"Table {number}. ")[2]
        rows = table.select("tbody tr")

        assert all(cell.text in below for row in rows for cell in row.select("td.number"))


def test_formulas_are_rendered(pages):
    assert "∏" in pages[0]
    assert not [page for page in pages if re.search(r"\\[a-z]+|\$\$", page)]


def test_the_page_asks_for_nothing_and_every_image_has_alt_text(text_report):
    page = BeautifulSoup(text_report.html, "html.parser")

    assert not page.select("script, link, iframe, [href], [src]:not([src^='data:'])")
    assert not re.search(r"url\(|@import", page.style.text)
    assert all(len(image["alt"].split()) > 5 for image in page("img"))


def test_a_brief_report_with_three_paragraphs_has_two_pages(write, reviews, tmp_path):
    sections = [f"# {name}\n\n{'Some words here. ' * 30}" for name in SECTIONS]
    (tmp_path / "report").mkdir()
    (tmp_path / "report" / "my-text.md").write_text("\n\n".join(sections))
    report = write(reviews, tmp_path / "report", brief=True)
    text = subprocess.check_output(["pdftotext", printed(report, tmp_path), "-"], encoding="utf-8")

    assert text.count("\f") == 2
    assert "Conclusion" in text and "Appendix" not in text
