"""What labelling tools, scrapers and report writers put around the reviews."""

import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from sentikit._support.types import Column
from sentikit.data.formats import bulk
from sentikit.data.loading import load, read_inputs
from sentikit.errors import InputError

TEXT = (Column("text", "text"),)
TEXTS = ["A joy to use", "So dull and slow", "Works very well", "It broke at once"]
LABELS = ["Good", "Bad", "Good", "Bad"]
SPAN = {"start": 0, "end": 1, "text": "A", "labels": ["Thing"]}
TABLE = [["id", "review", "stars"], *zip("1234", TEXTS, "5251", strict=True)]


def as_csv(rows):
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


def as_xlsx(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(out := io.BytesIO())
    return out.getvalue()


def annotation(*choices, **more):
    chosen = {"from_name": "feeling", "value": {"choices": list(choices)}}
    return {"result": [{"from_name": "label", "value": SPAN}, chosen], **more}


@pytest.mark.parametrize("columns", [["liked", "disliked"], ["disliked", "liked"]])
def test_a_placeholder_in_a_joined_column_is_an_empty_cell(write, columns):
    rows = "liked,disliked\nLovely bed,No Negative\nno positives.,Dirty room\nNo queues,N/A\n"

    inputs = read_inputs(write(rows), TEXT, text_column=columns)

    assert inputs.samples == ["Lovely bed", "Dirty room", "No queues"]


def test_label_studio_s_json_gives_each_task_the_commonest_choice(read):
    good, bad = annotation("Good"), annotation("Bad")
    votes = [
        [good, bad, good],
        [annotation("Good", was_cancelled=True), bad],
        [bad, bad, annotation("Good", ground_truth=True)],
        [good, bad],
    ]
    tasks = [
        {"id": 7 + n, "data": {"text": text}, "annotations": each, "updated_by": n % 2}
        for n, (text, each) in enumerate(zip(TEXTS, votes, strict=True))
    ]

    data = read(json.dumps(tasks), "a.json")

    assert (data.labels, data.ids, data.unlabelled.count) == (LABELS[:3], ["7", "8", "9"], 1)


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
@pytest.mark.parametrize(
    ("answers", "labels"),
    [
        (LABELS, LABELS),
        ([[{"rating": n}] for n in (5, 1, 5, 1)], ["5", "1", "5", "1"]),
        (["a", {"choices": ["a", "b"]}, "b", "a"], [("a",), ("a", "b"), ("b",), ("a",)]),
        ([[SPAN]] * 4, []),
    ],
)
def test_label_studio_s_flat_exports_never_give_the_annotator(read, name, answers, labels):
    records = [
        {"text": text, "id": n, "pick": answer, "annotator": n % 2, "annotation_id": 50 + n}
        for n, (text, answer) in enumerate(zip(TEXTS, answers, strict=True))
    ]
    rows = [[v if isinstance(v, str) else json.dumps(v) for v in r.values()] for r in records]

    data = read(as_csv([records[0], *rows]) if name == "a.csv" else json.dumps(records), name)

    assert data.labels == labels


@pytest.mark.parametrize(
    ("fields", "labels"),
    [
        ([{"label": [x]} for x in LABELS[:3]] + [{"label": []}], LABELS[:3]),
        ([{"label": [[0, 1, x]]} for x in LABELS], []),
        ([{"label": [[0, 1, "Thing"]], "cats": [x]} for x in LABELS], LABELS),
    ],
)
def test_doccano_s_list_of_one_is_one_label_and_a_span_is_none(read, fields, labels):
    records = [{"text": t, **f, "Comments": []} for t, f in zip(TEXTS, fields, strict=True)]

    assert read("\n".join(map(json.dumps, records)), "a.jsonl").labels == labels


@pytest.mark.parametrize("wrap", ["{}", '{{"reviews": {}, "cursor": "x"}}', '{{"a": {{"b": {}}}}}'])
def test_records_may_be_keyed_by_id(read, wrap):
    keyed = {
        f"9{n}": {"review": text, "voted_up": n % 2 == 0, "free": n < 2}
        for n, text in enumerate(TEXTS)
    }

    for data in (read(wrap.format(json.dumps(keyed)), "a.json"), load(keyed)):
        assert (data.samples, data.labels, data.ids) == (TEXTS, ["True", "False"] * 2, list(keyed))


@pytest.mark.parametrize("start", ['<?xml version="1.0"?>\n', ""])
def test_xml_is_refused_but_reviews_with_tags_are_not(write, start):
    xml = f"{start}<reviews>\n<review>A joy</review>\n</reviews>\n"

    with pytest.raises(InputError, match="is XML"):
        read_inputs(write(xml, "a.txt"), TEXT)
    assert len(read_inputs(write("<p><b>A joy</b></p>\n<p>Dull</p>\n", "b.txt"), TEXT)) == 2


@pytest.mark.parametrize("name", ["product_name", "Product", "Artikel"])
def test_a_table_of_products_has_no_reviews(write, name):
    rows = f"id,{name},price\n1,Steel Kettle Pro,20\n2,Four Slice Toaster,30\n3,Milk Frother XL,9\n"

    with pytest.raises(InputError, match="no column of reviews"):
        read_inputs(write(rows), TEXT)
    assert len(read_inputs(write(rows), TEXT, text_column=name)) == 3


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
@pytest.mark.parametrize(
    "footer",
    [
        [["Total", "4 reviews", ""]],
        [["", "Total", "13"], ["", "Average", "3.25"]],
        [["", "Total: 4 reviews"]],
        [["Source: our shop"]],
        [["", "Source: our shop", ""]],
        [["Grand Total", "", "13"], [], ["Exported on 3 May 2025"], ["* Verified buyers only"]],
        [[], ["Figures are for the UK"]],
    ],
)
def test_totals_and_notes_below_a_table_are_not_reviews(write, save, footer):
    path = write(save(TABLE + footer))

    assert read_inputs(path, TEXT).samples == load(path).samples == TEXTS


def test_a_large_table_loses_its_footer_too(write, monkeypatch):
    monkeypatch.setattr(bulk, "LARGE_BYTES", 0)

    assert load(write(as_csv([*TABLE, ["Total", "4 reviews", "13"]]))).samples == TEXTS


@pytest.mark.parametrize("text", ["Average", "Total rubbish", "Note: it leaks", "Overall 5 stars"])
def test_a_last_review_that_looks_like_a_footer_is_kept(write, text):
    for last in (["5", text, "3"], ["", text, ""]):
        assert read_inputs(write(as_csv([*TABLE, last])), TEXT).samples == [*TEXTS, text]


@pytest.mark.parametrize(("old", "new"), [("xl/", "book/"), ("workbook.xml", "main.xml"), ("", "")])
def test_a_workbook_s_parts_may_have_other_names_and_its_filter_hides_nothing(read, old, new):
    def hide(sheet):
        sheet.auto_filter.ref = "A1:C5"
        sheet.auto_filter.add_filter_column(2, ["5"])
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[5].hidden = True

    source = zipfile.ZipFile(io.BytesIO(as_xlsx(TABLE, hide)))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            part = source.read(name).replace(old.encode(), new.encode())
            copy.writestr(name.replace(old, new) if old else name.replace("/", "\\"), part)

    data = read(out.getvalue(), "a.xlsx")

    assert data.samples == TEXTS
    assert any("A filter hides 2 of the rows" in note for note in data.notes)


@pytest.mark.parametrize(
    ("name", "products"),
    [
        ("Description", ["WHITE METAL LANTERN", "CREAM HEARTS COAT HANGER", "RED WOOLLY HAT"]),
        ("title", ["Steel Kettle 2L", "Blue Toaster Deluxe", "Great Lakes Mug"]),
    ],
)
def test_a_catalogue_of_products_is_not_read_as_reviews(write, name, products):
    path = write(as_csv([[name, "Price"], *([product, "3.5"] for product in products)]))

    with pytest.raises(InputError, match="no column of reviews"):
        read_inputs(path, TEXT)


@pytest.mark.parametrize("file", ["a.csv", "a.txt", "a.xlsx"])
@pytest.mark.parametrize("name", ["product_name", "Product", "Item title"])
def test_a_lone_column_of_product_names_is_not_read_as_reviews(write, name, file):
    rows = [[name], ["Steel Kettle Pro"], ["Four Slice Toaster"], ["Milk Frother XL"]]
    path = write((as_xlsx if file == "a.xlsx" else as_csv)(rows), file)

    with pytest.raises(InputError, match="no column of reviews"):
        read_inputs(path, TEXT)
    assert len(read_inputs(path, TEXT, text_column=name)) == 3


@pytest.mark.parametrize("file", ["a.csv", "a.txt", "a.xlsx"])
def test_sentences_below_a_lone_heading_such_as_hotel_are_reviews(write, file):
    reviews = [
        "The room was clean and quiet.",
        "We waited an hour to check in!",
        "would stay again",
    ]
    path = write((as_xlsx if file == "a.xlsx" else as_csv)([["Hotel"], *zip(reviews)]), file)

    assert read_inputs(path, TEXT).samples == reviews


def test_a_lone_column_of_long_product_names_is_still_refused(write):
    names = ["steel kettle with a washable filter and lid", "Four Slice Toaster with Wide Slots"]

    with pytest.raises(InputError, match="no column of reviews"):
        read_inputs(write(as_csv([["Product"], *zip(names)])), TEXT)


@pytest.mark.parametrize("first", ["Great product", "Product broke", "Good Hotel"])
def test_a_first_review_that_mentions_a_product_is_no_header(write, first):
    assert read_inputs(write(as_csv([[first], *zip(TEXTS)])), TEXT).samples == [first, *TEXTS]


@pytest.mark.parametrize("name", ["Review Text", "Customer feedback", "your_comments"])
def test_a_lone_column_s_name_of_two_words_is_not_a_review(write, name):
    assert read_inputs(write(as_csv([[name], *zip(TEXTS)])), TEXT).samples == TEXTS


def test_a_row_with_only_a_unit_is_not_a_review(write):
    assert read_inputs(write(as_csv([TABLE[0], ["", "", "$"], *TABLE[1:]])), TEXT).samples == TEXTS


def test_reading_text_imports_neither_pandas_nor_scikit_learn(write):
    rows = TABLE + TABLE[1:] * 3
    lines = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)
    paths = [write(as_csv(rows)), write(as_xlsx(rows), "a.xlsx"), write(lines, "a.jsonl")]
    paths.append(write({"pos/1.txt": "fine", "neg/1.txt": "dull"}, "folder"))
    script = (
        "import sys, sentikit, sentikit.data.formats.bulk as bulk; bulk.LARGE_BYTES = 0\n"
        "for path in sys.argv[1:]: sentikit.load(path)\n"
        "print(*sys.modules)"
    )

    modules = subprocess.check_output([sys.executable, "-c", script, *paths], text=True).split()

    assert "pyarrow.csv" in modules and not {"pandas", "sklearn"}.intersection(modules)
