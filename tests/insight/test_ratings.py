"""Shares that come from a file's own ratings or labels, and the rows behind each count."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.stats import binomtest

import sentikit

BAD, FAIR, GOOD = "Awful, I hate it", "It came today", "Great, I love it"
TEXTS = [BAD] * 10 + [FAIR] * 10 + [GOOD] * 20


def summary_of(name, values, texts=TEXTS, **options):
    """Each of four `values` stands beside ten texts."""
    return sentikit.summarise(
        pd.DataFrame({"review": texts, name: np.repeat(values, 10)}), **options
    )


def counts(summary):
    return [share.count for share in summary.shares.values()]


@pytest.mark.parametrize(
    ("name", "values", "expected", "mean"),
    [
        ("Stars", [1, 2, 4, 5], [20, 0, 20], 3),
        (
            "rating",
            ["1.0 out of 5 stars", "3.0 out of 5 stars", "4/5", "★★★★★"],
            [10, 10, 20],
            3.25,
        ),
        ("Score", [0, 6, 7, 10], [10, 10, 20], 5.75),
        ("NPS", [0, 6, 8, 9], [20, 10, 10], 5.75),
        ("Note", [5, 3, 2, 1], [10, 10, 20], 3.25),  # A German school mark: 1 is the best.
        ("satisfaction", [1, 2, 3, 4], [20, 0, 20], 2.5),
        ("satisfaction", [1, 4, 5, 7], [10, 10, 20], 4.25),
        ("Sentiment", ["Negative", "Negative", "Very positive", "Positive"], [20, 20], None),
        ("label", [0, 1, 2, 2], [10, 10, 20], None),
        ("label", [1, 1, 0, 0], [20, 20], None),
        ("Recommended", ["no", "yes", "yes", "yes"], [10, 30], None),
    ],
)
def test_scales_are_read_in_the_direction_that_the_texts_show(name, values, expected, mean):
    summary = summary_of(name, values)

    assert summary.basis == ("labels" if mean is None else "ratings")
    assert (counts(summary), summary.mean_rating) == (expected, mean)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("score", [3, 120, 45, 7]),  # Upvotes.
        ("score", [3, 3, 1, 5]),  # Nothing to do with the texts.
        ("Average rating", [1, 2, 4, 5]),
        ("predicted_sentiment", ["neg", "neg", "pos", "pos"]),
        ("label", ["billing", "delivery", "other", "other"]),
        ("Size", [1, 2, 4, 5]),
    ],
)
def test_other_columns_are_not_taken_for_ratings(name, values):
    assert summary_of(name, values).basis == "model"


def test_an_export_of_the_worst_reviews_alone_keeps_its_scale():
    summary = summary_of("stars", [1, 1, 2, 3], [BAD] * 30 + [FAIR] * 10)

    assert counts(summary) == [30, 10, 0]


def test_the_interval_is_wilsons_and_a_rating_with_no_text_counts():
    summary = summary_of("stars", [1, 5, 5, 5], [BAD] * 10 + [""] * 10 + [GOOD] * 20)

    negative, expected = summary.shares["neg"], binomtest(10, 40).proportion_ci(method="wilson")
    assert (negative.share, negative.low, negative.high) == pytest.approx((0.25, *expected))
    assert (summary.instances, summary.blank, summary.left_out) == (40, 10, {})


@pytest.mark.parametrize("missing", [np.nan, 0])
def test_the_model_fills_in_for_unrated_rows_and_widens_the_interval(missing):
    summary = summary_of("stars", [1, 3, missing, 5])

    assert (counts(summary), summary.filled_in, summary.mean_rating) == ([10, 10, 20], 10, 3)
    assert summary.shares["neg"].high > binomtest(10, 40).proportion_ci(method="wilson").high


def test_a_named_column_on_another_scale_needs_its_meaning():
    with pytest.raises(sentikit.InputError, match="relabel"):
        summary_of("pct", [10, 40, 60, 90], rating_column="pct")

    relabel = ["0..49=neg", "50..100=pos"]
    assert counts(summary_of("pct", [10, 40, 60, 90], rating_column="pct", relabel=relabel)) == [
        20,
        20,
    ]


def test_the_workbook_marks_rows_to_check_and_is_read_back_with_the_checks(tmp_path):
    texts = [f"{text}, says visitor {n}" for n, text in enumerate([BAD, GOOD, GOOD] * 100)]
    pd.DataFrame({"review": texts + texts[:30], "shop": "A"}).to_csv(
        tmp_path / "in.csv", index=False
    )
    sentikit.summarise(tmp_path / "in.csv", output=tmp_path / "out.xlsx")
    assert sentikit.summarise(tmp_path / "out.xlsx").basis == "model"

    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, *rows = book.worksheets[0].iter_rows()
    at = {cell.value: place for place, cell in enumerate(header)}
    for row in rows:
        if row[at["to_check"]].value:
            row[at["your_label"]].value = (
                "negative" if "Awful" in row[at["review"]].value else "pos"
            )
    book.save(tmp_path / "checked.xlsx")
    summary = sentikit.summarise(tmp_path / "checked.xlsx")

    assert (summary.basis, summary.checked, summary.left_out) == ("checked", 200, {"copy": 30})
    assert summary.shares["neg"].share == pytest.approx(1 / 3, abs=0.01)


def test_each_row_has_its_period_and_what_it_says_of_each_topic():
    reviews = ["The food was great but the service was awful", "", "The service was wonderful"]
    table = pd.DataFrame({"review": reviews, "on": ["2025-01-05", "", "2025-02-05"]}, list("abc"))

    summary = sentikit.summarise(table, by="on:month", topics=["food", "service"])

    assert summary.to_frame("reviews").loc["a", "topics"] == {"food": "pos", "service": "neg"}
    assert [row["period"] for row in summary.to_dict()["rows"]] == ["2025-01", None, "2025-02"]
    tracked = summary.to_frame("topics").query("list == 'tracked' and topic == 'service'")
    assert tracked[["sentiment", "text"]].values.tolist() == [
        ["neg", reviews[0]],
        ["pos", reviews[2]],
    ]
    assert summary.topics[1].by_period == {"2025-01": 1, "2025-02": 0}


@pytest.mark.parametrize(("values", "basis"), [("0011", "labels"), ("0101", "model")])
def test_a_file_with_no_header_gives_its_labels_if_the_texts_bear_them_out(tmp_path, values, basis):
    rows = zip([BAD, BAD, GOOD, GOOD] * 10, values * 10, strict=True)
    lines = (
        f"{text.replace(',', '.')} on day {day}\t{value}\n"
        for day, (text, value) in enumerate(rows)
    )
    (tmp_path / "reviews.tsv").write_text("".join(lines))
    sentikit.predict(tmp_path / "reviews.tsv", output=tmp_path / "labelled.csv")

    assert sentikit.summarise(tmp_path / "reviews.tsv").basis == basis
    assert sentikit.summarise(tmp_path / "labelled.csv").basis == basis


@pytest.mark.parametrize(("bad", "good", "mean"), [("neg", "pos", None), ("1", "5", 4)])
def test_the_labels_of_a_fasttext_file_or_a_dataset_give_the_shares(tmp_path, bad, good, mean):
    rows = [(bad, BAD)] * 10 + [(good, FAIR)] * 10 + [(good, GOOD)] * 20
    lines = (f"__label__{label} {text} on day {day}\n" for day, (label, text) in enumerate(rows))
    (path := tmp_path / "reviews.txt").write_text("".join(lines))

    for summary in map(sentikit.summarise, (path, sentikit.load(path))):
        assert (summary.shares["pos"].count, summary.mean_rating) == (30, mean)


def test_a_label_file_and_doccanos_lists_give_the_shares(tmp_path):
    texts = [f"{text} on day {day}" for day, text in enumerate(TEXTS)]
    labels = [["neg"]] * 10 + [["pos"]] * 27 + [[]] * 3
    (folder := tmp_path / "texts").mkdir()
    for day, text in enumerate(texts):
        (folder / f"{day}.txt").write_text(text)
    listed = [f"{day}.txt,{label[0]}\n" for day, label in enumerate(labels) if label]
    (tmp_path / "labels.csv").write_text("file,label\n" + "".join(listed))
    exported = pd.DataFrame({"text": texts, "label": labels})
    exported.to_json(tmp_path / "doccano.jsonl", orient="records", lines=True)

    for summary in (
        sentikit.summarise(folder, label_file=tmp_path / "labels.csv"),
        sentikit.summarise(tmp_path / "doccano.jsonl"),
    ):
        assert (summary.basis, len(summary.answers)) == ("labels", 40)
        assert summary.shares["neg"].count == 10


@pytest.mark.parametrize(
    ("folders", "basis"),
    [
        (["neg", "pos", "pos", "pos"], "labels"),
        (["train/neg", "train/pos", "test/pos", "test/pos"], "labels"),
        (["neg", "pos", "pos", "unsup"], "labels"),
        (["1", "5", "5", "5"], "ratings"),
        (["leeds", "york", "york", "york"], "model"),
    ],
)
def test_class_folders_give_the_shares(tmp_path, folders, basis):
    for day, (folder, text) in enumerate(zip(np.repeat(folders, 10), TEXTS, strict=True)):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / f"{day}.txt").write_text(f"{text} on day {day}")

    summary = sentikit.summarise(tmp_path)

    assert (summary.basis, summary.instances) == (basis, 40)
    assert summary.shares["pos"].count == (20 if basis == "model" else 30)


def test_the_table_of_complaints_opens_with_the_costliest_as_the_headline_does():
    rows = [("It is noisy", 3)] * 12 + [("It leaks", 1)] * 10 + [(GOOD, 5)] * 30

    printed = repr(sentikit.summarise(pd.DataFrame(rows, columns=["review", "stars"])))

    assert "takes 0.769 off" in " ".join(printed.split())  # 4 stars in 10 of 52 reviews.
    assert 0 < printed.index("\nleaks  ") < printed.index("\nnoisy  ")
