"""Sorting the user's table must keep each label with its review, and a second run adds nothing."""

import posixpath
import zipfile
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter
from openpyxl.worksheet.table import Table

import sentikit
from sentikit.output.labelled_workbook import write_workbook

OURS = ["label", "confidence", "no_known_terms", "no_label_because"]
ROWS = [["Id", "Review"], [1, "good fun from the start"], [2, "bad and dull to the end"]]


def make(cells=(), tables=(), filter=None):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for place, value in dict(cells).items():
        book.active[place] = value
    for name, area in dict(tables).items():
        book.active.add_table(Table(displayName=name, ref=area))
    book.active.auto_filter.ref = filter
    book.save("in.xlsx")


def opened(name="out.xlsx"):
    """Check that each part has a content type and each link a part, and open the workbook."""
    with zipfile.ZipFile(name) as archive:
        parts = {part: ElementTree.fromstring(archive.read(part)) for part in archive.namelist()}
        assert len(parts) == len(archive.namelist())
    named = {entry.get("PartName") for entry in parts.pop("[Content_Types].xml")} - {None}
    assert named == {f"/{part}" for part in parts if not part.endswith(".rels")}
    for part in filter(lambda part: part.endswith(".rels"), parts):
        targets = [posixpath.join("/", part, "../..", link.get("Target")) for link in parts[part]]
        assert targets and set(map(posixpath.normpath, targets)) <= named
    return openpyxl.load_workbook(name)


def contents(name):
    return {sheet.title: list(sheet.values) for sheet in opened(name)}


def column(sheet, letter):
    return [cell.value for cell in sheet[letter]]


def test_the_labels_join_the_table_of_reviews_and_not_its_neighbour(model):
    lookup = {"D1": "Code", "E1": "Name", "D2": "A", "E2": "Kettle"}
    make(lookup, {"Lookup": "D1:E2", "Reviews": "A1:B3"})

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    sheet, copy = opened()
    assert dict(sheet.tables.items()) == {"Lookup": "D1:E2", "Reviews": "A1:C3"}
    assert column(sheet, "C") == ["label", "pos", "neg"]
    assert {place: sheet[place].value for place in lookup} == lookup
    assert [cell.value for cell in copy[1]] == ["Id", "Review", *OURS]


@pytest.mark.parametrize("frame", [{"tables": {"Reviews": "A1:B3"}}, {"filter": "A1:B3"}])
def test_the_labels_stand_between_the_table_and_a_note_in_the_margin(model, frame):
    make({"H2": "checked by Jo"}, **frame)

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    (sheet,) = opened()
    assert (sheet.auto_filter.ref or sheet.tables["Reviews"].ref) == "A1:F3"
    assert column(sheet, "C") == ["label", "pos", "neg"] and sheet["H2"].value == "checked by Jo"


def test_a_table_with_no_room_gets_a_labelled_copy(model, notes):
    make({"C2": "checked by Jo"}, {"Reviews": "A1:B3"})

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    after = contents("out.xlsx")
    assert after["Sheet"] == contents("in.xlsx")["Sheet"]
    assert [row[:3] for row in after["Labelled copy"][1:]] == [(*ROWS[1], "pos"), (*ROWS[2], "neg")]
    assert "has no room" in notes()


def test_the_sort_range_and_the_print_area_grow_with_the_filter(model):
    make(filter="A1:B3")
    book = openpyxl.load_workbook("in.xlsx")
    book.active.auto_filter.add_sort_condition("A2:A3")
    book.active.auto_filter.sortState.ref, book.active.print_area = "A2:B3", "A1:B3"
    book.save("in.xlsx")

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    (sheet,) = opened()
    assert (sheet.auto_filter.sortState.ref, sheet.print_area) == ("A2:F3", "'Sheet'!$A$1:$F$3")
    assert sheet.auto_filter.sortState.sortCondition[0].ref == "A2:A3"


def test_a_totals_row_stays_last_and_gets_no_label(model):
    with xlsxwriter.Workbook("in.xlsx") as book:
        names = [{"header": "Id", "total_string": "Sum"}, {"header": "Review"}]
        options = {"columns": names, "data": ROWS[1:], "total_row": True}
        book.add_worksheet().add_table("A1:B4", options)

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    (sheet,) = opened()
    assert (sheet.tables["Table1"].ref, sheet.tables["Table1"].autoFilter.ref) == ("A1:F4", "A1:F3")
    assert column(sheet, "C") == ["label", "pos", "neg", None]


@pytest.mark.parametrize(
    "name",
    ["two-tables", "margin-note", "query-table", "second-header-filter", "sorted-print-area"],
)
def test_each_awkward_workbook_has_its_labels_inside_what_is_sorted(model, shared, name):
    path = shared / "inputs" / "workbooks" / f"{name}.xlsx"

    answers = sentikit.predict(path, model, output="out.xlsx", abstain=0)

    sheet = openpyxl.load_workbook("out.xlsx").worksheets[0]
    frame = sheet[sheet.auto_filter.ref or sheet.tables["Reviews"].ref]
    assert [row[3].value for row in frame] == ["label", *answers.labels]
    before = (cell for row in openpyxl.load_workbook(path).active for cell in row if cell.value)
    assert all(sheet[cell.coordinate].value == cell.value for cell in before)


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("cells", [{}, {"D2": "little room"}, {"C2": "no room"}])
def test_a_second_run_replaces_our_columns_and_sheets(cells, saved_again):
    make(cells, {"Reviews": "A1:B3"})
    sentikit.summarise("in.xlsx", output="out.xlsx")
    if saved_again:
        openpyxl.load_workbook("out.xlsx").save("out.xlsx")

    sentikit.summarise("out.xlsx", output="again.xlsx")

    assert contents("again.xlsx") == contents("out.xlsx")


def test_a_second_run_keeps_a_label_and_a_summary_that_were_edited():
    make()
    sentikit.summarise("in.xlsx", output="out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book["Sheet"]["C2"], book["Summary"]["H1"] = "neg", "Ask Jo"
    book.save("out.xlsx")

    sentikit.summarise("out.xlsx", output="again.xlsx")

    sheet, summary, new_summary = opened("again.xlsx")
    columns = {name: cells for name, *cells in sheet.iter_cols(values_only=True)}
    assert (columns["label"], columns["predicted_label"]) == (["neg", "neg"], ["pos", "neg"])
    assert (summary["H1"].value, new_summary.title) == ("Ask Jo", "Summary 2")


@pytest.mark.parametrize(
    ("first", "output"),
    [("summarise", "out.xlsx"), ("predict", "out.xlsx"), ("predict", "out.csv")],
)
def test_the_ids_that_we_add_hide_no_copies(first, output):
    texts = [ROWS[1][1], ROWS[2][1], ROWS[1][1]]
    getattr(sentikit, first)({"Review": texts}, output=output)

    assert sentikit.summarise(output, output="again.xlsx").left_out == {"copy": 1}
    assert sentikit.summarise("again.xlsx").left_out == {"copy": 1}


def test_a_workbook_tells_the_users_ids_from_ours():
    table = {"id": [1, 2, 3], "Review": [ROWS[1][1], ROWS[2][1], ROWS[1][1]]}

    assert sentikit.summarise(table, output="out.xlsx").instances == 3
    assert sentikit.summarise("out.xlsx").instances == 3


def test_a_csv_file_cannot_tell_whose_ids_they_are_so_the_user_is_asked(notes):
    table = {"id": [1, 2, 3], "Review": [ROWS[1][1], ROWS[2][1], ROWS[1][1]]}
    sentikit.predict(table, output="out.csv")

    assert sentikit.summarise("out.csv").instances == 2 and "--id-column id" in notes()
    assert sentikit.summarise("out.csv", id_column="id").instances == 3 and "id" not in notes()


def test_the_columns_of_a_summary_are_never_taken_for_true_labels():
    sentikit.summarise([f"{row[1]} {n}" for row in ROWS[1:] for n in range(3)], output="out.xlsx")

    data = sentikit.load("out.xlsx")

    assert (len(data), data.unlabelled.count) == (0, 6)


def test_a_merged_review_counts_once():
    make({"A4": 3, "A5": 4})
    book = openpyxl.load_workbook("in.xlsx")
    book.active.merge_cells("B3:B5")
    book.save("in.xlsx")

    assert sentikit.summarise("in.xlsx").instances == 2


def test_dates_from_a_csv_file_become_real_dates(model):
    Path("in.csv").write_bytes(b"text,day,unclear\ngood,25/01/2025,01/02/2025\nbad,,03/04/2025\n")

    sentikit.predict("in.csv", model, output="out.xlsx")

    assert contents("out.xlsx")["Labels"][1][2:4] == (datetime(2025, 1, 25), "01/02/2025")


def test_a_hidden_sheet_of_an_ods_file_is_not_the_active_one(model):
    def table(title, style, rows):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        xml = "".join(f"<table:table-row>{cell.format(row)}</table:table-row>" for row in rows)
        return f'<table:table table:name="{title}" table:style-name="{style}">{xml}</table:table>'

    prefixes = ("office", "table", "text", "style")
    spaces = (f'xmlns:{p}="urn:oasis:names:tc:opendocument:xmlns:{p}:1.0"' for p in prefixes)
    content = (
        f"<office:document-content {' '.join(spaces)}><office:automatic-styles>"
        '<style:style style:name="off" style:family="table">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        f"<office:body><office:spreadsheet>{table('Lists', 'off', [1])}"
        f"{table('Reviews', 'on', [row[1] for row in ROWS])}"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile("in.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)

    sentikit.predict("in.ods", model, output="out.xlsx")

    book = opened()
    assert (book.active.title, book["Lists"].sheet_state) == ("Reviews", "hidden")
    assert not book["Lists"].sheet_view.tabSelected


@pytest.mark.parametrize("source", ["in.xlsx", "in.csv"])
def test_extra_columns_follow_the_answers_and_are_replaced_too(model, source):
    make()
    Path("in.csv").write_text("".join(f"{id},{text}\n" for id, text in ROWS), encoding="utf-8")

    for old, new, topic in ((source, "out.xlsx", "plot"), ("out.xlsx", "again.xlsx", "cast")):
        answers = sentikit.predict(old, model)
        extra = {"topics": [topic, None], "id": [7, 8]}
        write_workbook(Path(new), answers.inputs, answers, extra=extra)

    header, first, _ = opened("again.xlsx").active.values
    assert (list(header[2:]), first[-2:]) == ([*OURS, "topics", "predicted_id"], ("cast", 7))


def test_a_run_without_the_extra_columns_leaves_them_to_be_replaced_later(model):
    Path("0.csv").write_text("Review\ngood\nbad\n", encoding="utf-8")
    source = "0.csv"
    for step, extra in enumerate([{"topics": ["a", "b"]}, None, {"topics": ["c", "d"]}], 1):
        answers = sentikit.predict(source, model)
        write_workbook(Path(source := f"{step}.xlsx"), answers.inputs, answers, extra=extra)

    table = sentikit.predict(source, model).inputs.table

    assert not any(name.startswith("predicted_") for name in table.header)
    assert table.cells[table.header.index("topics")] == ["c", "d"]
