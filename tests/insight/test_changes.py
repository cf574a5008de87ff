"""Changes between periods: planted ones are found, and none is made up."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import sentikit
from sentikit.insight.changes import Timeline, shift

MONTHS = [f"2025-{month:02}" for month in range(1, 13)]


def timeline(random, size, rate=lambda month: 0.03):
    month = random.integers(12, size=size)
    product = (random.random(size) < 0.1 + 0.07 * month).astype(int)  # The mix drifts.
    complainers = {
        f"c{n}": np.flatnonzero(random.random(size) < (rate(month) if n == 0 else 0.03))
        for n in range(10)
    }
    negative = random.random(size) < np.where(product, 0.4, 0.1)
    return Timeline(MONTHS, month, product, negative, np.ones(size, bool), complainers)


def test_with_one_stratum_the_test_is_scipys_g_test():
    p = chi2_contingency([[12, 25], [88, 75]], lambda_="log-likelihood").pvalue
    counts, sizes = np.array([[12, 25]]), np.array([[100, 100]])

    assert [shift(counts, sizes, p * factor).clear for factor in (1.001, 0.999)] == [True, False]


@pytest.mark.parametrize("size", [150, 3000])
def test_with_no_change_few_pages_report_one(size):
    random = np.random.default_rng(0)

    pages = [timeline(random, size).changes()[0] for _ in range(40)]

    assert sum(any(c.share.clear for c in page) for page in pages) <= 3
    assert sum(any(c.moved(up=True) or c.moved(up=False) for c in page) for page in pages) <= 3


def test_a_planted_complaint_rises_in_its_month_alone():
    planted = timeline(
        np.random.default_rng(1), 6000, lambda month: np.where(month > 7, 0.15, 0.03)
    )

    changes, _ = planted.changes()

    assert [(c.after, c.moved(up=True)) for c in changes if c.moved(up=True)] == [
        (("2025-09",), ["c0"])
    ]


def export(cells):
    """Make reviews from (month, product, negative, positive)."""
    rows = [
        (f"{month}-15", product, *review)
        for month, product, negative, positive in cells
        for review in [("The lid broke", 1)] * negative + [("I love it", 5)] * positive
    ]
    return pd.DataFrame(rows, columns=["Date", "Product", "Review", "Stars"])


def test_a_change_of_mix_is_called_one_with_no_options():
    june = [("2025-06", "Kettle", 10, 90), ("2025-06", "Toaster", 120, 180)]
    july = [("2025-07", "Kettle", 30, 270), ("2025-07", "Toaster", 40, 60)]

    summary = sentikit.summarise(export(june + july))

    (change,) = summary.to_dict()["changes"]
    assert (change["clear"], change["mix"], change["risers"]) == (False, True, [])
    assert change["shares"] + change["like_for_like"] == pytest.approx([0.325, 0.175, 0.25, 0.25])
    assert "The mix changed by Product" in " ".join(repr(summary).split())


def test_grouping_by_the_stars_does_not_explain_a_change_away():
    table = export([("2025-06", "Kettle", 10, 90), ("2025-07", "Kettle", 40, 60)])

    (change,) = sentikit.summarise(table, by=["Date:month", "Stars"]).to_dict()["changes"]

    assert (change["clear"], change["mix"]) == (True, False)


@pytest.mark.parametrize(("name", "noise"), [("Mood", 20), ("Recommended", 5)])
def test_nor_does_grouping_by_a_near_copy_of_the_stars(name, noise):
    table = export([("2025-06", "Kettle", 10, 90), ("2025-07", "Kettle", 40, 60)])
    table[name] = np.where((table.Stars > 3) ^ (table.index % noise == 0), "up", "down")

    summary = sentikit.summarise(table, by=["Date:month", name])

    assert (summary.strata, summary.trend.share.clear) == ([], True)


def test_products_that_differ_widely_are_still_compared_like_for_like():
    june = [("2025-06", "Kettle", 9, 171), ("2025-06", "Toaster", 18, 2)]
    july = [("2025-07", "Kettle", 1, 19), ("2025-07", "Toaster", 162, 18)]

    assert sentikit.summarise(export(june + july)).trend.share.mix


def test_a_fall_that_comes_with_a_new_version_is_not_explained_away():
    table = export([("2025-06", "Version 1", 10, 90), ("2025-07", "Version 2", 60, 40)])

    printed = " ".join(repr(sentikit.summarise(table)).split())

    assert "The negative share rose, but no Product has reviews from both times" in printed


def test_a_page_is_written_when_no_review_that_counts_has_a_date(tmp_path):
    table = pd.DataFrame({"review": ["", "", "Great"], "date": ["2025-01-05", "2025-06-05", ""]})

    assert "(blank)" in sentikit.summarise(table).write_report(tmp_path).read_text("utf-8")


def test_a_real_change_names_the_complaint_that_rose(tmp_path):
    name = "Configuration: Fire TV Stick with the Voice Remote, second generation"
    cells = [("2025-06", name, 10, 90), ("2025-07", name, 40, 60), ("2025-07", "Echo", 1, 9)]

    summary = sentikit.summarise(export(cells), by=["Date:month", "Product"])

    (change,) = summary.to_dict()["changes"]
    assert (change["from"], change["to"], change["clear"]) == ("2025-06", "2025-07", True)
    assert change["risers"] == [summary.complaints[0].name]
    page = summary.write_report(tmp_path).read_text("utf-8")
    assert "Reviews got worse" in page and "…" not in page


def test_a_change_of_mix_must_also_be_beyond_chance_for_all_the_comparisons():
    counts, sizes = np.array([[30, 20], [10, 40]]), np.array([[300, 200], [25, 100]])

    assert [shift(counts, sizes, level).mix for level in (0.05, 0.005)] == [True, False]


def test_the_page_says_when_each_change_came(tmp_path):
    negative = {"2025-03": 10, "2025-04": 50, "2025-05": 50, "2025-06": 50, "2025-07": 10}
    table = export([(month, "Kettle", n, 100 - n) for month, n in negative.items()])

    page = sentikit.summarise(table, by="Date:month").write_report(tmp_path).read_text("utf-8")

    assert "In Apr 2025, reviews got worse." in page and "In Jul 2025, reviews got better." in page


def test_dates_that_nobody_asked_for_do_not_stop_the_summary():
    table = pd.DataFrame({"review": ["Great", "Awful"], "date": ["03/01/2025", "04/02/2025"]})

    assert sentikit.summarise(table).changes == []
