"""report.html, alone in a folder, printed by a real browser."""

import os
import re
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-pdf-header-footer"
)


@pytest.fixture(scope="module")
def pdf(text_report, tmp_path_factory):
    if not (shutil.which("chromium") and shutil.which("pdftotext")):
        pytest.skip("chromium or poppler-utils is not installed")
    folder = tmp_path_factory.mktemp("browser")
    page, pdf = folder / "report.html", folder / "report.pdf"
    shutil.copy(text_report.folder / "report.html", page)
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    places = [f"--user-data-dir={folder / 'profile'}", f"--print-to-pdf={pdf}", page.as_uri()]
    subprocess.run(["chromium", *_FLAGS.split(), *as_root, *places], check=True, timeout=120)
    return pdf


@pytest.fixture(scope="module")
def pages(pdf):
    return subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8").split("\f")


def test_each_figure_is_printed_on_the_page_of_its_caption(text_report, pdf, pages):
    listing = subprocess.check_output(["pdfimages", "-list", pdf], encoding="utf-8")
    images = [int(page) for page in re.findall(r"^ *(\d+) +\d+ image", listing, re.MULTILINE)]
    captions = [n for n, page in enumerate(pages, 1) for _ in re.findall(r"Figure \d+\.", page)]

    assert len(images) == text_report.page.count("**Figure ")
    assert images == captions


def test_a_table_starts_on_the_page_of_its_caption_and_a_short_one_ends_there(text_report, pages):
    for number, table in enumerate(BeautifulSoup(text_report.html, "html.parser")("table"), 1):
        (page,) = [page for page in pages if f"Table {number}." in page]
        below = page.partition(f"Table {number}.")[2]
        rows = table.select("tbody tr")
        kept = rows if len(rows) <= 5 else rows[:2]

        assert all(cell.text in below for row in kept for cell in row.select("td.number"))


def test_formulas_are_rendered(pages):
    assert "∏" in pages[0]
    assert not [page for page in pages if re.search(r"\\[a-z]+|\$\$", page)]


def test_the_page_asks_for_nothing_and_every_image_has_alt_text(text_report):
    page = BeautifulSoup(text_report.html, "html.parser")

    assert not page.select("script, link, iframe, [href], [src]:not([src^='data:'])")
    assert not re.search(r"url\(|@import", page.style.text)
    assert all(len(image["alt"].split()) > 5 for image in page("img"))
