"""`sentikit summarise`, from an export to the page and the workbook."""

import json
import re
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import sentikit

ROWS = [
    ("Product", "Date", "Review", "Stars"),
    ("Kettle", datetime(2025, 1, 3), "Wonderful, I love the design", 5),
    ("kettle ", datetime(2025, 3, 9), "Terrible. The delivery was awful", 1),
    ("Toaster", datetime(2025, 3, 30), "The delivery was horrible", 2),
    ("Toaster", datetime(2025, 3, 31), None, 3),
    (None, None, "The design is excellent", 5),
]
BY_MODEL = "--rating-column none"


@pytest.fixture
def export(run):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.create_sheet("Notes").append(["Exported on Monday"])
    book.save("export.xlsx")


def groups(run, options):
    found = json.loads(run(f"summarise export.xlsx --json {BY_MODEL} {options}").stdout)["groups"]
    return [(*group["by"].values(), group["instances"]) for group in found]


def test_the_json_counts_blank_texts_apart(run, export):
    summary = json.loads(run(f"summarise export.xlsx --json {BY_MODEL}").stdout)

    assert (summary["instances"], summary["blank"], summary["groups"]) == (4, 1, [])
    assert {c: s["count"] for c, s in summary["shares"].items()} == {
        "neg": 2,
        "neutral": 0,
        "pos": 2,
    }
    assert [topic["name"] for topic in summary["complaints"] + summary["praise"]] == [
        "awful delivery",
        "love design",
    ]
    assert {"id": "3", "text": "The delivery was horrible"} in summary["complaints"][0]["quotes"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--by product", [("Kettle", 2), ("Toaster", 1), ("", 1)]),
        ("--by Stars", [("1", 1), ("2", 1), ("5", 2)]),
        ("--by Date:month", [("2025-01", 1), ("2025-03", 2), ("", 1)]),
        ("--by Date", [("2025-W01", 1), ("2025-W10", 1), ("2025-W13", 1), ("", 1)]),
        (
            "--by Product --by Date:quarter",
            [("Kettle", "2025-Q1", 2), ("Toaster", "2025-Q1", 1), ("", "", 1)],
        ),
    ],
)
def test_groups(run, export, options, expected):
    assert groups(run, options) == expected


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--by Prodcut", "Did you mean 'Product'"),
        ("--by Date:monht", "Did you mean 'month'"),
        ("--by Product:month", "row 2 has 'Kettle'"),
        ("--by Month", '--by "Date:month"'),
        ("--by Product,Date:month", "Repeat --by"),
        ("--topic 'post: courier, parcel'", "joined by ="),
        ("--topic post=ship*", "only whole words match"),
        ("--topic post=", "needs a name and some words"),
        ("--checked-column Stars", "--relabel 3=neutral"),
        ("-o out.csv", ".xlsx"),
        ("-o export.xlsx", "export.xlsx"),
    ],
)
def test_refusals_name_the_cause(run, export, options, said):
    assert said in run(f"summarise export.xlsx {options}", status=2).stderr


def test_the_workbook_gains_labels_and_a_summary(run, export):
    run(f"summarise export.xlsx --by Product -o out.xlsx {BY_MODEL}")

    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["Sheet", "Notes", "Summary", "Topics"]
    assert [cell.value for cell in book["Sheet"]["E"]] == [
        "label",
        "pos",
        "neg",
        "neg",
        None,
        "pos",
    ]
    assert [cell.value for cell in book["Summary"][2][:3]] == ["All reviews", 4, 0.5]


def test_the_output_says_whether_the_shares_were_checked(run, export):
    checks = "--checked-column Stars --relabel 1..2=neg --relabel 4..5=pos"

    assert "Nobody has checked" in run(f"summarise export.xlsx {BY_MODEL}").stdout
    assert "corrected by 4 rows" in run(f"summarise export.xlsx {checks}").stdout


def test_users_text_stays_text(run):
    hostile = "=1+1 <script>x</script> $\\bad$ \x1b[31m"
    rows = {
        "shop": hostile,
        "day": "2025-01-03",
        "review": [f"The {hostile} delivery was awful"] * 3,
    }
    pd.DataFrame(rows).to_csv("odd.csv", index=False)

    printed = run(
        "summarise odd.csv --by shop --by day --topic '<b>=delivery' --report r -o o.xlsx"
    )

    page = Path("r/report.html").read_text("utf-8")
    assert "\x1b" not in printed.stdout + page
    assert "&lt;script&gt;" in page and "<script" not in page
    assert "Nobody has checked" in page and "Tracked topics" in page
    cells = [cell for row in openpyxl.load_workbook("o.xlsx")["Summary"] for cell in row]
    assert [cell.data_type for cell in cells if str(cell.value).startswith("=")] == ["s"] * 2


def test_a_frame_gives_a_frame_and_its_answers_keep_their_index():
    table = pd.DataFrame(ROWS[1:], list("abcde"), ROWS[0])

    summary = sentikit.summarise(table, by="Product")

    assert summary.to_frame().loc[("Kettle", "neg"), "share"] == 0.5
    assert summary.answers.to_frame().loc["c", "label"] == "neg"
    assert "Toaster" in repr(summary)


def test_very_many_groups_are_cut_short_in_the_terminal_alone(run):
    pd.DataFrame({"review": "It is great", "who": range(300)}).to_csv("many.csv", index=False)

    assert "largest 24 of 300 groups" in run("summarise many.csv --by who").stdout
    assert len(sentikit.summarise("many.csv", by="who").groups) == 300


@pytest.mark.parametrize(("shops", "said"), [(2, True), (20, False)])
def test_a_difference_must_be_larger_to_stand_out_among_many_groups(shops, said):
    negative = [21, 12, *[16] * (shops - 2)]  # Of 30. For the first two, z is 2.3.
    rows = [
        ("Awful, I hate it" if n < count else "Great, I love it", shop)
        for shop, count in enumerate(negative)
        for n in range(30)
    ]

    summary = sentikit.summarise(pd.DataFrame(rows, columns=["review", "shop"]), by="shop")

    assert ("70% negative for 0" in " ".join(repr(summary).split())) == said


def test_each_group_has_its_own_main_complaints():
    reviews = ["The lid is awful", "The strap is terrible"] * 3
    table = pd.DataFrame({"review": reviews, "shop": list("ABABAA")})

    found = [group.complaints for group in sentikit.summarise(table, by="shop").groups]

    assert found == [{"awful lid": 3}, {"terrible strap": 2}]


def test_a_checked_neutral_joins_a_model_of_zeros_and_ones(run):
    data = sentikit.load(["rude", "great"] * 6, [0, 1] * 6)
    sentikit.train(data, "logistic").save("own.sentikit")
    reviews = ["So rude", "Great food, rude staff", "Great", "Just great"]
    checks = {"review": reviews, "ok": ["negative", "Neutral", "pos", "pos"]}
    pd.concat([pd.DataFrame(checks)] * 2).to_csv("new.csv", index=False)

    printed = run("summarise new.csv -m own.sentikit --checked-column ok").stdout

    assert "Negative (0) Positive (1) Neutral" in " ".join(printed.split())
    assert "25% (7–59) 50% (22–78) 25% (7–59)" in " ".join(printed.split())


def test_a_tracked_word_that_is_never_used_is_named(run, export):
    noted = run("summarise export.xlsx --topic post=deliveries,curier").stderr

    assert "No review mentions 'curier'." in noted


@pytest.mark.parametrize(("checked", "noted"), [(range(40), True), (range(0, 200, 5), False)])
def test_checking_only_the_complaints_gets_a_note(run, checked, noted):
    rows = [("Awful, I hate it", "neg")] * 40 + [("Great, I love it", "pos")] * 160
    table = pd.DataFrame(rows, columns=["review", "ok"])
    table.loc[~table.index.isin(checked), "ok"] = ""
    table.to_csv("new.csv", index=False)

    said = run("summarise new.csv --checked-column ok").stderr

    assert ("calls 100% of them 'neg', against 20% of all" in said) == noted
    assert ("do not look random" in said) == noted


def test_a_file_that_is_mostly_in_another_language_is_refused(run):
    reviews = [f"Das ist nicht sehr gut, leider kaputt nach {n} Tagen" for n in range(5)]
    pd.DataFrame({"review": [*reviews, "It is good"]}).to_csv("new.csv", index=False)

    assert "-m multilingual" in run("summarise new.csv", status=2).stderr


def test_a_survey_that_is_mostly_unanswered_counts_its_answers():
    summary = sentikit.summarise(["", "N/A", "No comment", "", "", "I love it", "It is awful"])

    assert summary.left_out == {"blank": 3, "no answer": 2}
    assert [share.share for share in summary.shares.values()] == [0.5, 0, 0.5]


def test_the_models_own_shares_have_no_intervals(run, export):
    options = f"--by Date:month --by Product --topic design --report page -o out.xlsx {BY_MODEL}"
    printed = run(f"summarise export.xlsx {options}").stdout

    results = Path("page/results.json").read_text("utf-8")
    assert json.loads(results)["basis"] == "model"
    assert set(re.findall(r'"(?:low|high)": ([^,\s]+)', results)) == {"null"}
    sheet = str(list(openpyxl.load_workbook("out.xlsx")["Summary"].values))
    for shown in (printed, sheet, Path("page/report.md").read_text("utf-8")):
        assert not re.search(r"95%|, low|\(\d+–\d+\)", shown)


def test_rows_that_the_model_was_trained_on_cannot_check_it(run):
    run("train films.csv -m logistic -o mine.sentikit")

    refusal = run("summarise films.csv -m mine.sentikit --checked-column label", status=2).stderr

    assert "trained on 20 of the 20 checked rows" in refusal


@pytest.mark.parametrize(
    ("column", "values", "reviews"),
    [
        ("reviewId", "abab", 2),  # A repeated page.
        ("reviewId", "abcd", 4),
        ("Product ID", "aaaa", 3),  # Two people may both write "Great".
        ("shop", "abab", 3),
    ],
)
def test_copies_count_once(column, values, reviews):
    table = pd.DataFrame({column: list(values), "review": ["Great", "It broke in a week"] * 2})

    summary = sentikit.summarise(table)

    assert (summary.instances, summary.left_out.get("copy", 0)) == (reviews, 4 - reviews)
    assert summary.answers.labels == ["pos", "neg"] * 2


def test_quotes_are_repaired_and_hold_no_badge_or_phone_number():
    reviews = [
        "✅ Trip Verified | The seat was awful &amp; it isnâ€™t clean",
        "✅ Trip Verified | The seat was terrible so ring 07700 900123",
        "✅ Trip Verified | A horrible seat",
    ]

    (seat,) = sentikit.summarise(reviews, topics=["seat"]).topics

    assert sorted(text for _, text in seat.quotes) == [
        "A horrible seat",
        "The seat was awful & it isn’t clean",
        "The seat was terrible so ring [number]",
    ]


def test_a_full_stop_makes_no_new_group_but_a_versions_zero_does():
    table = pd.DataFrame({"review": "Great", "of": ["Kettle", "Kettle.", "kettle", "1.1", "1.10"]})

    assert [group.instances for group in sentikit.summarise(table, by="of").groups] == [3, 1, 1]
