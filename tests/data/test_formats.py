"""Formats other than delimited text, and objects in memory."""

import io
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.sparse import csr_matrix
from sklearn.datasets import dump_svmlight_file

from sentikit.data.loading import load, load_like
from sentikit.errors import InputError

TEXTS, LABELS = ["A joy, truly", "NA", "It's dull"], ["1", "0", "0"]
FRAME = pd.DataFrame({"text": TEXTS, "label": [1, 0, 0]})
ROWS = [["text", "label"], *FRAME.to_numpy().tolist()]
JSON_LINES = FRAME.to_json(orient="records", lines=True)
ARFF = """% A comment
@RELATION reviews
@attribute 'the words' string
@attribute verdict {0, 1}
@data
'A joy, truly',1
{0 NA}
'It\\'s dull' , 0 % A remark
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def feather(frame):
    frame.to_feather(out := io.BytesIO())
    return out.getvalue()


FILES = {
    "JSON Lines": JSON_LINES,
    "Zstandard": pa.compress(JSON_LINES.encode(), "zstd", asbytes=True),
    **{o: FRAME.to_json(orient=o) for o in ("records", "columns", "index", "split", "table")},
    "JSON columns": json.dumps(FRAME.to_dict("list")),
    "JSON rows": json.dumps(ROWS, indent=2),
    "nested JSON": json.dumps([{"review": {"text": t}, "label": y} for t, y in ROWS[1:]]),
    "Parquet": FRAME.to_parquet(),
    "Feather": feather(FRAME),
    "workbook": workbook(reviews=ROWS),
    "workbook with a title": workbook(reviews=[[], [None, "Export"], *([None, *r] for r in ROWS)]),
    "workbook with a cover": workbook(cover=[["Made by Ann"], ["In May"]], reviews=ROWS),
    "ARFF": ARFF,
    "fastText": "__label__1 A joy, truly\n\nNA __label__0\n__label__0\tIt's dull\n",
}


@pytest.mark.parametrize("form", FILES)
def test_every_format_gives_the_same_data_whatever_its_extension(read, form):
    data = read(FILES[form], "export.dat")

    assert (data.samples, data.labels) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        (FRAME, None),
        (FRAME.astype({"text": "string", "label": "category"}), None),
        (FRAME[["text"]], FRAME["label"]),
        (FRAME["text"], FRAME[["label"]]),
        (FRAME.to_dict("records"), None),
        (FRAME.to_dict("list"), None),
        (ROWS[1:], None),
        (np.array(TEXTS), np.array([1.0, 0.0, 0.0])),
        (tuple(TEXTS), [1, 0, 0]),
    ],
)
def test_objects_in_memory_give_the_same_data(source, labels):
    data = load(source, labels)

    assert (data.samples, data.labels) == (TEXTS, LABELS)


def test_missing_values_in_a_data_frame_are_blank():
    labels = pd.array([1, None, 0], dtype="Int64")

    data = load(pd.DataFrame({"text": [None, "b c", "d e"], "label": labels}))

    assert (data.samples, data.labels, data.unlabelled.count) == (["", "d e"], ["1", "0"], 1)


@pytest.mark.parametrize("make", [list, np.array, csr_matrix, pd.DataFrame])
def test_every_column_of_an_array_is_a_feature(make):
    numbers = [[row, row % 2] for row in range(8)]

    data = load(make(numbers), list("abababab"))

    assert csr_matrix(data.samples).toarray().tolist() == numbers


def test_an_indicator_matrix_gives_several_labels():
    assert load(["a", "b"], np.array([[1, 0, 1], [0, 0, 0]])).labels == [("0", "2"), ()]


@pytest.mark.parametrize(
    ("source", "labels", "cause"),
    [
        (["a", "b"], ["x"], "2 samples but 1 label"),
        ([], [], "no rows"),
        (5, None, "got int"),
        ([1, 2], ["a", "b"], "one list of numbers"),
        ([[1, 2], [3]], ["a", "b"], "Row 2"),
        ([[1, np.inf]], ["a"], "infinity"),
        ("iris", ["a"], "beside the path or name"),
    ],
)
def test_unusable_objects_are_refused(source, labels, cause):
    with pytest.raises(InputError, match=cause):
        load(source, labels)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (JSON_LINES + '{"text": "cut', "line 4 is not valid JSON"),
        (JSON_LINES + "5", "line 4 is not a record"),
        ('{"train": [{"text": "a"}], "test": [{"text": "b"}]}', "not one table"),
        (ARFF + "'a',1,2", "line 9 has 3 values"),
        (ARFF + "'a'b',1", "line 9 has a stray quote"),
        ("1 1:2\n1 1:3\n0 1:x", "line 3 has '1:x'"),
        (FILES["Parquet"][:-20], "Parquet"),
        (FILES["workbook"][:-200], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "Save it as xlsx"),
        (workbook(may=ROWS, june=ROWS), "sheet"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_with_its_cause(read, contents, cause):
    with pytest.raises(InputError, match=cause):
        read(contents, "export.dat")


def test_a_sheet_is_chosen_by_name_or_position(read):
    contents = workbook(may=ROWS, june=ROWS[:2])

    assert [len(read(contents, sheet=sheet)) for sheet in ("May", "june", 3)] == [3, 1, 1]
    with pytest.raises(InputError, match="Did you mean 'june'"):
        read(contents, sheet="jume")


def test_half_an_emoji_in_json_can_be_written_out_again(read):
    assert read('{"text": "nice \\ud83d", "label": "a"}').samples == ["nice ?"]


def test_several_fasttext_marks_are_several_labels(read):
    assert read("__label__a __label__b x\n__label__b y\n").labels == [("a", "b"), ("b",)]


def test_a_number_that_starts_every_line_is_its_label(read):
    data = read("1 good, very good\n0 bad\n" * 10, "reviews.all")

    assert (data.samples[:2], data.labels[:2]) == (["good, very good", "bad"], ["1", "0"])


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_agrees_with_scikit_learn(read, zero_based):
    X = np.array([[0.5, 0, -2], [0, 0, 0], [0, 1e-3, 0]])
    dump_svmlight_file(X, [1, -1, 1], out := io.BytesIO(), zero_based=zero_based, comment="note")

    data = read(out.getvalue(), "heart")

    assert (data.samples.toarray().tolist(), data.labels) == (X.tolist(), ["1", "-1", "1"])
    assert data.samples.indices.dtype == np.int32


def test_libsvm_test_data_keeps_the_indices_of_the_training_data(read, write):
    train = read("1 0:1 2:1\n0 1:1\n", "a")

    test = load_like(write("1 1:5\n0 2:6 9:1\n", "b"), train.columns)

    assert test.samples.toarray().tolist() == [[0, 5, 0], [0, 0, 6]]


def test_importing_the_loader_imports_no_reader_library():
    heavy = {"bs4", "clevercsv", "datasets", "pandas", "pooch", "pyarrow", "scipy", "sklearn"}
    script = "import sys, sentikit.data.loading as m; m.load(['a'], ['b']); print(*sys.modules)"

    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()

    assert not heavy.intersection(modules)


def test_unused_libsvm_indices_cost_nothing_and_test_data_follows(read, write):
    train = read("1 2:1 1999999:3\n0 5:2\n", "a")

    test = load_like(write("1 5:7 6:1\n0 1999999:4\n", "b"), train.columns)

    assert [column.name[7:] for column in train.columns] == ["1", "2", "5", "1999999"]
    assert train.samples.toarray().tolist() == [[0, 1, 0, 3], [0, 0, 2, 0]]
    assert test.samples.toarray().tolist() == [[0, 0, 7, 0], [0, 0, 0, 4]]


def test_nested_and_binary_parquet_columns_do_not_stop_the_reading(read):
    columns = {
        "text": [text.encode("cp1252") for text in ("café", "a b", "c d")],
        "label": LABELS,
        "author": [{"name": "Ann", "home": {"town": "Ely"}}] * 3,
        "votes": pa.array([[("up", 1)]] * 3, pa.map_(pa.string(), pa.int64())),
        "images": [[{"url": "a long address of a picture"}]] * 3,
        "photo": [b"\x89PNG\0\0\0\0\x81"] * 3,
    }
    pq.write_table(pa.table(columns), out := io.BytesIO())

    data = read(out.getvalue())

    assert (data.samples, data.labels) == (["café", "a b", "c d"], LABELS)
    assert all(word in " ".join(data.notes) for word in ("'votes', 'images'", "'photo'", "1252"))


def test_bytes_in_memory_are_decoded_as_a_file_is():
    assert load([b"caf\xe9", "é".encode()], ["a", "b"]).samples == ["café", "é"]
    assert load(["да".encode("cp1251")], ["a"], encoding="cp1251").samples == ["да"]


def test_arff_weights_and_comments_leave_quoted_texts_alone(read):
    rows = "'50% off {2}' 1 {3} % it's cheap\n{0 'a, b',1 1}, {0.5}\n"

    data = read(ARFF.partition("'A joy")[0] + rows)

    assert (data.samples, data.labels) == (["50% off {2}", "a, b"], ["1", "1"])
