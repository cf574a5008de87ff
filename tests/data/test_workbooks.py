"""Workbooks: their kinds, sheets, merged cells, formulas and stray cells."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

import sentikit
from sentikit._support.types import Column
from sentikit.data.loading import load, read_inputs
from sentikit.errors import InputError

FORMATS = Path(__file__).parent / "formats"
ROWS = [["text", "label"], ["A joy", "pos"], ["So dull", "neg"]]


def workbook(cells=None, **sheets):
    """Write `sheets`, and put `cells` in the last."""
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for place, value in (cells or {}).items():
        sheet[place] = value
    book.save(out := io.BytesIO())
    return out.getvalue()


def rewritten(contents, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(contents)) as source,
        zipfile.ZipFile(out := io.BytesIO(), "w") as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


@pytest.mark.parametrize("file", ["merged.xls", "merged.ods"])
def test_xls_and_ods_are_read_with_their_merged_cells(file):
    data = load(FORMATS / file)

    assert (data.samples, data.labels) == (["A joy", "Fine, é", "So dull"], ["1", "1", "0"])


def test_several_sheets_are_one_table_and_each_row_knows_its_place(write):
    june = [["Export"], [], ["label", "text"], ["neg", "Too long"]]
    path = write(workbook(May=ROWS, June=june), "a.xlsx")

    table = read_inputs(path, (Column("text", "text"),), sheet=["May", "june"]).table
    sheet, row = table.locate(2)

    assert load(path, sheet=["May", "june", "MAY"]).labels == ["pos", "neg", "neg"]
    assert (sheet.sheet, sheet.header_number, sheet.numbers[row]) == ("June", 3, 4)
    assert table.place(2) == "sheet 'June', row 4"


def test_a_stray_cell_is_refused_by_name_but_only_in_a_sheet_that_is_read(read):
    contents = workbook({"CL1000000": "x"}, May=ROWS, June=ROWS)

    assert len(read(contents, sheet="May")) == 2
    with pytest.raises(InputError, match=r"'June' .* reaches to CL1000000"):
        read(contents, sheet="June")


def test_a_stray_cell_near_the_table_adds_no_rows(write):
    path = write(workbook({"H40": "x"}, May=ROWS), "a.xlsx")

    inputs = read_inputs(path, (Column("text", "text"),))

    assert (inputs.samples, load(path).unlabelled.count) == (["A joy", "So dull"], 0)
    assert "below the table" in inputs.notes[0] and "row 40" in inputs.notes[0]


def test_a_stray_cell_in_an_ods_file_is_refused_by_name(read):
    stray = (
        b'<table:table-row table:number-rows-repeated="999995">'
        b"<table:table-cell/></table:table-row>"
        b'<table:table-row><table:table-cell table:number-columns-repeated="89"/>'
        b'<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    end = b"</table:table>"

    with pytest.raises(InputError, match="reaches to CL1000000"):
        read(rewritten((FORMATS / "merged.ods").read_bytes(), end, stray + end))


def test_formulas_are_refused_only_if_their_results_were_never_saved(read):
    contents = (FORMATS / "formula.xlsx").read_bytes()

    assert list(read(rewritten(contents, b"<v />", b"<v>5</v>")).classes) == ["5"]
    with pytest.raises(sentikit.InputError, match="no saved values"):
        read(rewritten(contents, b"<v />", b"<v>0</v>"))


def test_excel_s_escape_for_a_carriage_return_is_a_line_break(read):
    assert read(workbook({"A2": "A joy_x000D_\nTruly"}, May=ROWS)).samples[0] == "A joy\nTruly"


@pytest.mark.parametrize(("totals", "rows"), [(1, 2), (0, 3)])
def test_an_excel_table_s_totals_row_is_no_review_in_any_language(tmp_path, totals, rows):
    book = openpyxl.Workbook()
    for row in ([], ["", "text", "stars"], ["", "Gut", 5], ["", "Mies", 1], ["", "Ergebnis", 2]):
        book.active.append([cell or None for cell in row])
    book.active.add_table(Table(displayName="Reviews", ref="B2:C5", totalsRowCount=totals))
    book.save(path := tmp_path / "reviews.xlsx")

    assert load(path).samples == ["Gut", "Mies", "Ergebnis"][:rows]
    assert len(sentikit.predict(path).labels) == rows
    assert ("row of totals" in " ".join(load(path).notes)) == bool(totals)


def test_the_workbook_that_summarise_writes_is_read_without_naming_a_sheet(write, tmp_path):
    path = write(workbook(About=[["Exported"], ["May"]], Reviews=ROWS), "in.xlsx")
    sentikit.summarise(path, output=tmp_path / "out.xlsx")

    data = load(tmp_path / "out.xlsx")

    assert data.samples == ["A joy", "So dull"]
    assert "Read the sheet 'Reviews'. --sheet chooses another: 'About', 'Summary'." in data.notes
