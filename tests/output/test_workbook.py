"""Workbooks are made by openpyxl and XlsxWriter, and read back by openpyxl and calamine."""

import random
import re
import zipfile
from datetime import date, datetime, time
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

import sentikit
from sentikit.output import new_workbook, xlsx_columns
from sentikit.output.destination import write_rows
from sentikit.output.labelled_workbook import write_workbook
from sentikit.output.new_workbook import BoldText, Percentage, Sheet

OURS = ("label", "confidence", "no_known_terms", "no_label_because")
GOOD, BAD = "good fun from the start", "bad and dull to the end"


def make(rows, name="in.xlsx", **others):
    book = openpyxl.Workbook()
    for title, own in {"Reviews": rows, **others}.items():
        sheet = book.create_sheet(title)
        for row in own:
            sheet.append(row)
    book.remove(book.worksheets[0])
    book.save(name)
    return book


def values(name="out.xlsx", sheet=0):
    book = CalamineWorkbook.from_path(name)
    return book.get_sheet_by_index(sheet, load_merged_cells=False).to_python(skip_empty_area=False)


def parts(name):
    with zipfile.ZipFile(name) as archive:
        return {part: archive.read(part) for part in archive.namelist()}


def rewrite(name, changed):
    whole = parts(name) | changed
    with zipfile.ZipFile(name, "w") as archive:
        for part, contents in whole.items():
            archive.writestr(part, contents)


@pytest.fixture
def export():
    """A table at B3 under a title, with a blank row, formulas, a chart and a second sheet."""
    with xlsxwriter.Workbook("in.xlsx") as book:
        sheet, bold = book.add_worksheet("Reviews"), book.add_format({"bold": True})
        day, shaded = book.add_format({"num_format": "d mmm yy"}), book.add_format({"pattern": 1})
        sheet.merge_range("B1:H1", "March export", bold)
        sheet.write_row("B3", ["Code", "Date", "Review", "Twice"], bold)
        for row, text in {4: GOOD, 5: BAD, 7: GOOD}.items():
            sheet.write_string(f"B{row}", f"00{row}")
            sheet.write_datetime(f"C{row}", date(2026, 3, row), day)
            sheet.write_string(f"D{row}", text)
            sheet.write_formula(f"E{row}", "=2*ROW()", value=2 * row)
            for column in "FK":
                sheet.write_blank(f"{column}{row}", None, shaded)
        sheet.set_column("D:D", 50)
        sheet.set_column("F:XFD", None, None, {"hidden": True})
        sheet.freeze_panes("A4")
        sheet.autofilter("B3:E7")
        sheet.write_comment("D4", "Checked")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Reviews!$E$4:$E$7"})
        book.add_worksheet("About").insert_chart("B2", chart)


def test_answers_stand_beside_their_rows_and_blank_rows_stay_blank(model, export):
    answers = sentikit.predict("in.xlsx", model, output="out.xlsx")

    rows = values()
    assert [row[5] for row in rows] == ["", "", "label", "pos", "neg", "", "pos"]
    assert rows[4][6:] == [pytest.approx(answers.confidence[1]), False, ""]
    assert [row[:5] for row in rows] == [row[:5] for row in values("in.xlsx")]


def test_all_that_was_in_the_workbook_is_kept(model, export):
    sentikit.predict("in.xlsx", model, output="out.xlsx")

    old, new = parts("in.xlsx"), parts("out.xlsx")
    assert old.keys() == new.keys()
    assert all(new[part] == old[part] for part in old if re.search("chart|draw|comm|sheet2", part))
    before, after = (openpyxl.load_workbook(name)["Reviews"] for name in ("in.xlsx", "out.xlsx"))
    for cell in (cell for row in before["A1:E7"] for cell in row):
        same = after[cell.coordinate]
        assert (same.value, same.number_format) == (cell.value, cell.number_format)
        assert same.font.b == cell.font.b
    assert after["E4"].value == "=2*ROW()" and values()[3][4] == 8
    assert after.freeze_panes == "A4" and str(after.merged_cells) == "B1:H1"
    assert after.column_dimensions["D"].width == before.column_dimensions["D"].width
    assert after["K4"].fill.patternType == "solid"


def test_our_columns_are_visible_and_sort_with_the_filter(model, export):
    sentikit.predict("in.xlsx", model, output="out.xlsx")

    sheet = openpyxl.load_workbook("out.xlsx")["Reviews"]
    assert [sheet.column_dimensions[c].hidden for c in "FGHIJ"] == [False] * 4 + [True]
    assert sheet["F3"].font.b and sheet["G4"].number_format == "0.00%"
    assert sheet.auto_filter.ref == "B3:I7"
    assert b"Reviews!$B$3:$I$7" in parts("out.xlsx")["xl/workbook.xml"]


def test_an_excel_table_gains_our_columns(model):
    with xlsxwriter.Workbook("in.xlsx") as book:
        names = [{"header": "Review"}, {"header": "LABEL"}]
        book.add_worksheet().add_table("A1:B3", {"columns": names, "data": [[GOOD, 1], [BAD, 0]]})

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    table = openpyxl.load_workbook("out.xlsx").active.tables["Table1"]
    assert (table.ref, table.autoFilter.ref) == ("A1:F3", "A1:F3")
    assert table.column_names == values()[0] == ["Review", "LABEL", "predicted_label", *OURS[1:]]


def test_each_named_sheet_gets_its_own_answers(model):
    june, july = [["n", "Review"], [1, BAD]], [["Review"], [GOOD], [BAD]]
    make([["Review", "n"], [GOOD, 1], [GOOD, 2]], June=june, July=july)

    sentikit.predict("in.xlsx", model, output="out.xlsx", sheet=["June", "Reviews"])

    assert [row[2] for row in values(sheet=0)] == ["label", "pos", "pos"]
    assert [row[2] for row in values(sheet=1)] == ["label", "neg"]
    assert values(sheet=2) == july


def test_extra_header_rows_get_no_answer(model):
    head = [["Q1", "Q2"], ["How was it?", "Stars?"], ['{"ImportId":"QID1"}', '{"ImportId":"QID2"}']]
    make([*head, [GOOD, 5], [BAD, 1]])

    sentikit.predict("in.xlsx", model, output="out.xlsx", text_column="Q1")

    assert [row[2] for row in values()] == ["label", "", "", "pos", "neg"]


def test_a_formula_with_no_saved_value_is_not_overwritten(model):
    make([["Review"], [GOOD, "=LEN(A2)"], [BAD]])

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1][1:3] == ("=LEN(A2)", "pos")


@pytest.mark.parametrize("style", ["prefixes", "no positions"])
def test_other_ways_of_writing_a_sheet_give_the_same_result(model, style):
    make([["Review", "n"], [GOOD, 1], [BAD, 2]])
    sentikit.predict("in.xlsx", model, output="plain.xlsx")
    xml = parts("in.xlsx")["xl/worksheets/sheet1.xml"]
    if style == "prefixes":
        xml = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x=")
    else:
        xml = re.sub(rb' r="\w+"', b"", xml)
    rewrite("in.xlsx", {"xl/worksheets/sheet1.xml": xml})

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    new, plain = (openpyxl.load_workbook(name).active for name in ("out.xlsx", "plain.xlsx"))
    assert list(new.values) == list(plain.values)
    assert values() == values("plain.xlsx")


@pytest.mark.parametrize("block_bytes", [1, 7, 100])
def test_a_sheet_that_is_read_in_blocks_gives_the_same_file(
    model, export, block_bytes, monkeypatch
):
    sentikit.predict("in.xlsx", model, output="whole.xlsx")
    monkeypatch.setattr(xlsx_columns, "_BLOCK_BYTES", block_bytes)

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    assert parts("out.xlsx") == parts("whole.xlsx")


def test_a_workbook_with_no_styles_gains_ours(model):
    make([["Review"], [GOOD], [BAD]])
    kept = {part: xml for part, xml in parts("in.xlsx").items() if "styles" not in part}
    with zipfile.ZipFile("in.xlsx", "w") as archive:
        for part, xml in kept.items():
            archive.writestr(part, re.sub(rb"<[^>]*styles[^>]*>", b"", xml))

    sentikit.predict("in.xlsx", model, output="out.xlsx")

    sheet = openpyxl.load_workbook("out.xlsx").active
    assert (sheet["B2"].value, sheet["C2"].number_format) == ("pos", "0.00%")


def test_macros_are_dropped_with_a_note(model, notes):
    Path("vbaProject.bin").write_bytes(b"macros")
    with xlsxwriter.Workbook("in.xlsm") as book:
        book.add_worksheet().write_column("A1", ["Review", GOOD, BAD])
        book.add_vba_project("vbaProject.bin")

    sentikit.predict("in.xlsm", model, output="out.xlsx")

    assert "does not keep the input's macros" in notes()
    assert not re.search(b"vbaProject|macroEnabled", b"".join(parts("out.xlsx").values()))
    assert values()[1][1] == "pos"


def test_an_ods_file_keeps_its_values_and_says_what_it_loses(model, notes):
    table = pd.DataFrame({"Review": [GOOD, BAD], "n": [1.5, 2], "day": date(2026, 3, 1)})
    with pd.ExcelWriter("in.ods") as book:
        table.to_excel(book, sheet_name="Reviews", index=False, startrow=1, startcol=1)
        pd.DataFrame(columns=["Notes"]).to_excel(book, sheet_name="About", index=False)

    sentikit.predict("in.ods", model, output="out.xlsx")

    assert values()[2][:5] == ["", GOOD, 1.5, date(2026, 3, 1), "pos"]
    assert values(sheet=1) == [["Notes"]] and "but not its formulas" in notes()


def test_a_csv_files_numbers_become_numbers_unless_that_would_change_them(model):
    rows = f"text,stars,code,card\n{GOOD},5,007,4000123412341234\n=1+1,,12,1\n"
    Path("in.csv").write_text(rows, encoding="utf-8")

    sentikit.predict("in.csv", model, output="out.xlsx")

    sheet = openpyxl.load_workbook("out.xlsx").active
    assert next(sheet.values) == ("id", "text", "stars", "code", "card", *OURS)
    assert list(sheet.values)[1][:6] == (1, GOOD, 5, "007", "4000123412341234", "pos")
    assert (sheet["B3"].value, sheet["B3"].data_type) == ("=1+1", "s")


def test_any_text_comes_back_as_it_was_written():
    pieces = [*"=+@ a<>&\"'\t\n\r\0\x1b\ufffeé😀", "_x0041_", "_x", "]]>", "<!--rows-->"]
    rng = random.Random(0)
    texts = ["".join(rng.choices(pieces, k=6)) for _ in range(300)]
    texts += ["<r><t>a & b</t></r>", "<r>=1</r>", '<c r="A1" s="7">']
    write_rows(Path("out.xlsx"), [{"text": texts}])

    cells = [text for (text,) in openpyxl.load_workbook("out.xlsx").active.values]
    assert list(map(openpyxl.utils.escape.unescape, cells[1:])) == texts


def test_values_keep_their_types_and_a_taken_title_gains_a_number(model):
    make([["Review"], [GOOD], [BAD]])
    answers = sentikit.predict("in.xlsx", model)
    row = [
        BoldText("All"),
        Percentage(0.25),
        3,
        True,
        datetime(2026, 3, 1, 9, 30),
        time(8, 15),
        None,
    ]

    write_workbook(Path("out.xlsx"), answers.inputs, answers, sheets=[Sheet("reviews", [row])])

    sheet = openpyxl.load_workbook("out.xlsx")["reviews 2"]
    assert list(next(sheet.values)) == row[:-1]
    assert sheet["A1"].font.b and sheet["B1"].number_format == "0.00%"


def test_a_text_too_long_for_a_cell_is_cut_with_a_note(model, notes):
    sentikit.predict(["good 😀" * 5000, "bad"], model, output="out.xlsx")

    assert 32_766 <= len(values()[1][1].encode("utf-16-le")) // 2 <= 32_767
    assert "Cut 1 cell to Excel's limit" in notes()


def test_more_rows_than_excel_holds_are_refused(model, monkeypatch):
    monkeypatch.setattr(new_workbook, "MOST_ROWS", 3)
    sentikit.predict(["good", "bad"], model, output="fits.xlsx")

    with pytest.raises(sentikit.InputError, match="past Excel's limit"):
        sentikit.predict(["good", "bad", "good"], model, output="out.xlsx")
    assert [path.name for path in Path().iterdir()] == ["fits.xlsx"]


def test_a_real_workbook_keeps_every_value(model, shared):
    path = shared / "wild" / "reviews_mirto.xlsx"

    answers = sentikit.predict(path, model, output="out.xlsx")

    assert [row[:2] for row in values()] == values(path)
    assert [row[2] for row in values()[1:]] == answers.labels


def test_dates_follow_a_workbook_that_counts_from_1904(model):
    with xlsxwriter.Workbook("in.xlsx", {"date_1904": True}) as book:
        book.add_worksheet().write_column("A1", ["Review", GOOD, BAD])
    answers = sentikit.predict("in.xlsx", model)

    sheets = [Sheet("Days", [[date(2026, 3, 1)]])]
    write_workbook(Path("out.xlsx"), answers.inputs, answers, sheets=sheets)

    assert openpyxl.load_workbook("out.xlsx")["Days"]["A1"].value == datetime(2026, 3, 1)
