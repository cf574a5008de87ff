"""Delimited tables, as people save and type them."""

import bz2
import csv
import gzip
import io
import lzma
import random

import numpy as np
import pytest

from sentikit.data.formats import bulk, read_file
from sentikit.data.options import Reading
from sentikit.errors import InputError

TEXTS = ["Slow, but the café scene works", "It isn’t good; skip it", "A joy", "Dull, dull"]
LABELS = ["pos", "neg", "pos", "neg"]


def table(delimiter=",", header=("text", "label"), rows=None, **dialect):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, **{"lineterminator": "\n", **dialect})
    writer.writerows([*([header] if header else []), *(rows or zip(TEXTS, LABELS, strict=True))])
    return out.getvalue()


CLEAN = table()
FORMS = {
    "tabs": table("\t"),
    "semicolons": table(";"),
    "bars": table("|"),
    "no header": table(header=None),
    "no header, tabs": table("\t", header=None),
    "unknown names": table(header=("Meinung des Kunden", "Urteil")),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "padded quotes": table(quoting=csv.QUOTE_ALL).replace('","', '" , "').replace("\n", " \n"),
    "CRLF": table(lineterminator="\r\n"),
    "CR": table(lineterminator="\r"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "title": "Review export\n\n" + CLEAN,
    "title from a spreadsheet": "Reviews,\n,\n" + CLEAN,
    "title over unknown names": "Export\n" + table(header=("Meinung", "Urteil")),
    "export details": "Exported,2024-01-01\nBy,Ann\n\n" + CLEAN,
    "details over unknown names": "By,Ann\n\n" + table(header=("Meinung", "Urteil")),
    "no header, a blank row": table(header=None).replace("A joy", "\nA joy"),
    "Excel's hint": "sep=;\n" + table(";"),
    "blank rows": CLEAN.replace("A joy", "\n,\n  \nA joy") + ",\n\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "header twice": CLEAN.replace("A joy", "text,label\nA joy"),
    "label first": table(header=("label", "text"), rows=list(zip(LABELS, TEXTS, strict=True))),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", ["data.csv", "data.txt"])
@pytest.mark.parametrize("form", FORMS)
def test_a_resaved_table_reads_as_the_clean_one(read, form, name):
    data = read(FORMS[form], name)

    assert (data.samples, data.labels, data.unlabelled.count) == (TEXTS, LABELS, 0)


@pytest.mark.parametrize(
    ("contents", "texts"),
    [
        ('text\tlabel\n"Best ever\ta\nfine\tb\na 55"\ta\n', ['"Best ever', "fine", 'a 55"']),
        ('text\tlabel\n"Best ever\ta\nfine\tb\n', ['"Best ever', "fine"]),
        (
            "Slow, dull, long\ta\nQuick, warm, funny\tb\n",
            ["Slow, dull, long", "Quick, warm, funny"],
        ),
        ('text,label\n"Up" soars,a\nfine,b\n', ['"Up" soars', "fine"]),
        ('text\tlabel\n"\\"Up\\" soars"\ta\n"fine"\tb\n', ['"Up" soars', "fine"]),
        ('text,label\n"bad :\\",a\n"so :\\ ""ok""",b\n', ["bad :\\", 'so :\\ "ok"']),
        ('text,label\n"Good, then\nbad",a\nfine,b\n', ["Good, then\nbad", "fine"]),
        ('text,label\n"1,000 stars\nreally",a\nfine,b\n', ["1,000 stars\nreally", "fine"]),
        ('text,label\n"好,很好\n不错",a\n差,b\n', ["好,很好\n不错", "差"]),
        ("text,label\nNone,a\nNA,b\nnull,a\n", ["None", "NA", "null"]),
        ("text,label\nwell\x85 fine,a\nbad\u2028sad,b\n", ["well\x85 fine", "bad\u2028sad"]),
    ],
)
def test_texts_stay_as_typed(read, contents, texts):
    assert read(contents).samples == texts


def test_reviews_of_several_lines_are_not_taken_for_swallowed_rows(read):
    data = read(CLEAN + "a fine film,pos\n" * 30 + '"It is,good\nreally",pos\n' * 2)

    assert data.samples[-2:] == ["It is,good\nreally"] * 2


def test_stray_quotes_far_down_a_file_swallow_no_rows(read):
    data = read("text,label\n" + "a fine film,pos\n" * 5000 + '"Best,neg\nso so,neg\n55",neg\n')

    assert data.classes == {"neg": 3, "pos": 5000}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("text,label\nslow, but good,pos\ndull,neg\n", "line 2 has 3 fields, but the header has 2"),
        ('text,label\n"a\nb",pos\ndull\nfine,pos\n', "line 4 has 1 field,"),
        ("text,label\na, b,pos\nc, d,neg\ne, f,pos\n", "line 2 has 3 fields"),
        ('text,label\nfine,pos\n"Cut off, mid', "quote opened on line 3 never closes"),
        ("", "is empty"),
        ("text,label\n", "has no rows"),
        ("x,z,label\n1,2,a\nca. 3,4,b\n5,6,a\n", "line 3: 'ca. 3' in the column 'x'"),
        ("x,z,label\n1,2,a\ninf,4,b\n5,6,a\n", "line 3: 'inf'"),
        ("x;z;label\n1,234;2;a\n5;4;b\n", "decimal mark or a thousands separator"),
        ("x;z;label\n1.000;2,5;a\n2.000;4;b\n", "line 2: '1.000'"),
        ("x;z;label\n" + "".join(f"{n},000;2;a\n" for n in range(1, 9)), "line 2: '1,000'"),
        (CLEAN.encode("utf-16-le"), "encoding"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut off"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(read, contents, cause):
    with pytest.raises(InputError, match=cause):
        read(contents)


@pytest.mark.parametrize(
    "contents",
    [
        "len,wid,kind\n5.1,3.5,a\n4.9,3,a\n6.4,,b\n",
        "5.1,3.5,a\n4.9,3,a\n6.4,?,b\n",
        "len;wid;kind\n5,1;3,5;a\n4,9;3,0;a\n6,4;n/a;b\n",
        "5,1;3,5;a\n4,9;3,0;a\n6,4;;b\n",
        '"","len","wid","kind"\n"1",5.1,3.5,"a"\n"2",4.9,3,"a"\n"3",6.4,NA,"b"\n',
        "Id,len,wid,kind\n7,  5.1 , 3.5,  a\n,49e-1,3,a\n9,6.4,NaN,b\n",
        "0,1,2\n5.1,3.5,a\n4.9,3,a\n6.4,,b\n",
        "len  wid kind\n5.1  3.5 a\n 4.9 3   a\n6.4 NA b\n",
        "kind,len,wid\na,5.1,3.5\na,4.9,3\nb,6.4,\n",
    ],
)
def test_a_resaved_numeric_table_reads_as_the_clean_one(read, contents):
    data = read(contents)

    np.testing.assert_array_equal(data.samples, [[5.1, 3.5], [4.9, 3], [6.4, np.nan]])
    assert data.labels == ["a", "a", "b"]


def test_other_columns_settle_that_a_comma_is_decimal(read):
    assert read("x;z;label\n1,234;0,5;a\n").samples.tolist() == [[1.234, 0.5]]


def test_a_code_page_of_another_script_is_refused_until_it_is_named(read):
    contents = "text,label\nплохой фильм,neg\n".encode("cp1251")

    with pytest.raises(InputError, match=r"(?s)ïëîõîé.*encoding"):
        read(contents)
    assert read(contents, encoding="cp1251").samples == ["плохой фильм"]
    with pytest.raises(InputError, match="line 2 is not in utf-8"):
        read(contents, encoding="utf-8")


@pytest.mark.parametrize("options", [{"encoding": "rot13"}, {"delimiter": "::"}, {"relabel": "a"}])
def test_a_bad_option_is_named(read, options):
    with pytest.raises(InputError, match=f"{next(iter(options))}"):
        read(CLEAN, **options)


def test_an_unusual_separator_can_be_given(read):
    assert read(table("@"), delimiter="@").samples == TEXTS


def test_an_empty_text_stays_and_its_line_is_noted(read):
    data = read("text,label\nfine acting,pos\n,neg\n")

    assert data.samples == ["fine acting", ""]
    assert any("line 3" in note for note in data.notes)


@pytest.mark.parametrize("seed", range(150))
def test_a_generated_table_survives_the_round_trip(read, seed):
    rng = random.Random(seed)
    pieces = ["good", "film", "é", "NA", "5", ",", ", ", ";", "|", '"', "'", "\\", "\n", " ", " "]
    texts = [
        f"so {''.join(rng.choices(pieces, k=rng.randrange(12)))} it"
        for _ in range(rng.randint(2, 40))
    ]
    labels = rng.choices(["pos", "neg"], k=len(texts))
    columns = [["text", *texts], ["label", *labels], ["id", *map(str, range(len(texts)))]]
    columns = columns[: rng.randint(2, 3)]
    rng.shuffle(columns)
    contents = table(
        rng.choice(",;\t|"),
        header=None,
        rows=list(zip(*columns, strict=True)),
        quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        lineterminator=rng.choice(["\n", "\r\n"]),
    )

    data = read(contents.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))

    assert (data.samples, data.labels) == (texts, labels)


FAULTS = ["", "\n", ",\n", "text,label\n", "a,b,c\n", '"Up" is,pos\n', '55" tv,neg\n', '"cut off']
FAULTS += [
    '"Best,neg\nso so,neg\n55",neg\n',
    '"two\nlines",neg\n,pos\n',
    ' "a, b", neg\n',
    "\udce9,pos\n",
]


@pytest.mark.parametrize(
    "top", ["text,label\n", '\ufeff"text",label\r\n', "Title\n\ntext,label\n", ""]
)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_large_table_reads_the_same_in_bulk(read, monkeypatch, top, fault):
    rows = table(header=None) * 10
    contents = (top + rows + fault + rows + ",neg").encode(errors="surrogateescape")

    def outcome():
        try:
            data = read(contents)
        except InputError as error:
            return str(error)
        return data.samples, data.labels, data.ids, data.notes

    usual = outcome()
    monkeypatch.setattr(bulk, "LARGE_BYTES", 0)
    monkeypatch.setattr(bulk, "START_BYTES", 500)

    assert outcome() == usual


def test_a_regular_table_is_read_in_bulk(monkeypatch):
    monkeypatch.setattr(bulk, "LARGE_BYTES", 0)
    monkeypatch.setattr(bulk, "START_BYTES", 100)
    data = (CLEAN + '"two\nlines",neg\n' * 20).encode()

    found = bulk.read_in_bulk(data, "a.csv", Reading(), read_file)

    assert (len(found), found.cells[0][-1], found.place(23)) == (24, "two\nlines", "line 44")


def test_the_sample_of_a_guessed_encoding_stays_within_its_line(read):
    data = read("text,label\r\nDull,neg\r\nCafé,pos\r\nFine,pos\r\n".encode("cp1252"))

    assert "Windows-1252: 'Café,pos'." in data.notes[0]


def test_emoji_in_utf_8_beside_a_windows_byte_are_not_taken_for_another_script(read):
    contents = "text,label\nfun 😀😂😎,pos\n".encode() + "café,neg\n".encode("cp1252")

    assert read(contents).samples[1] == "café"
