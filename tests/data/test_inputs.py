"""What `predict` and `--predictions` read."""

import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from sentikit import limits
from sentikit._support.types import Column
from sentikit.data.decoding import stream_lines
from sentikit.data.loading import read_inputs
from sentikit.data.prediction_file import read_predictions
from sentikit.errors import InputError

TEXT = (Column("text", "text"),)
NUMBERS = (Column("len", "number"), Column("wid", "number"))


@pytest.mark.parametrize(
    ("name", "contents", "texts"),
    [
        ("a.txt", "Good, really\n\nBad, truly\n", ["Good, really", "", "Bad, truly"]),
        ("a.txt", '"Up" soars\n5 stars; wow\n\n', ['"Up" soars', "5 stars; wow", ""]),
        ("a.txt", "Excellent\nI liked it\n", ["Excellent", "I liked it"]),
        ("a.txt", "Overall, fine\nOverall, dull\n", ["Overall, fine", "Overall, dull"]),
        ("a.txt", "[great] film\n10:30 showing\n", ["[great] film", "10:30 showing"]),
        ("a.txt", "很好,不错\n太差,不行,真的\n", ["很好,不错", "太差,不行,真的"]),
        (
            "a.txt",
            '"So\n\ngood, yes\nreally",pos\n"a\nb",pos\n',
            ["So\n\ngood, yes\nreally", "a\nb"],
        ),
        ("a.txt", "", []),
        ("a.txt", "Good, really\t1\nBad film\t0\n", ["Good, really", "Bad film"]),
        ("a.csv", 'text\nfine\n\n"a, b"\n""\n\n', ["fine", "", "a, b", ""]),
        ("a.csv", "text\nGood, really\nBad, truly\n", ["Good, really", "Bad, truly"]),
        ("a.csv", "Excellent\nI liked it\n", ["Excellent", "I liked it"]),
        ("a.csv", 'text,label\n"a\nb",pos\n,\n\nc,\n', ["a\nb", "", "c"]),
        ("a.csv", "id,Meinung\n1,sehr gut\n2,nicht gut\n", ["sehr gut", "nicht gut"]),
        ("a.csv", "review,text\nlong and winding words,short\n", ["short"]),
        ("a.csv", "text,label\n", []),
        ("a.jsonl", '{"text": null}\n{"text": "ok"}\n{}\n', ["", "ok", ""]),
        ("a", {"b.txt": "two", "a/c.txt": "", "unsup/d.txt": "3"}, ["", "two", "3"]),
    ],
)
def test_there_is_one_row_for_each_input(write, name, contents, texts):
    inputs = read_inputs(write(contents, name), TEXT)

    assert inputs.samples == texts
    assert len(set(inputs.ids)) == len(texts)


def test_a_table_keeps_its_own_columns_and_plain_text_has_none(write):
    table = read_inputs(write("id,text,price\nx,fine,1.50\n"), TEXT)
    plain = read_inputs(write("fine\n", "a.txt"), TEXT)

    assert table.table.header == ["id", "text", "price"]
    assert table.table.cells == [["x"], ["fine"], ["1.50"]]
    assert (table.ids, plain.table) == (["x"], None)
    assert "one text a line" in plain.notes[0]


@pytest.mark.parametrize(
    "source",
    [
        "WID,note,len\n2,x,1.5\n4,y,3.5\n",
        "1.5,2\n3.5,4\n",
        "1.5,2,a\n3.5,4,b\n",
        pd.DataFrame({"wid": [2, 4], "len": [1.5, 3.5]}),
        np.array([[1.5, 2], [3.5, 4]]),
    ],
)
def test_numbers_are_matched_by_name_or_else_by_position(write, source):
    inputs = read_inputs(write(source) if isinstance(source, str) else source, NUMBERS)

    assert inputs.samples.tolist() == [[1.5, 2], [3.5, 4]]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"len": [1], "width": [2]}, "needs: 'wid'"),
        ([[1, 2, 3]], "needs 2"),
        (["a"], "holds texts"),
    ],
)
def test_inputs_that_do_not_fit_the_model_are_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        read_inputs(source, NUMBERS)


def trickle(*chunks):
    waiting = iter(chunks)
    return SimpleNamespace(read1=lambda size: next(waiting, b""))


def test_lines_are_answered_as_they_arrive():
    stream = trickle(b"\xef\xbb\xbfone\n\ncaf\xc3", b"\xa9\r", b"\nlast")

    assert list(stream_lines(stream)) == [["one", ""], ["café"], ["last"]]


def test_a_stream_is_decoded_as_a_file_is():
    assert list(stream_lines(io.BytesIO("é\n".encode("utf-16")), "utf-16")) == [["é"]]
    for encoding in ("utf-16", "utf-8-sig", "cp1252"):
        assert list(stream_lines(io.BytesIO("café\r\nb\n".encode(encoding)))) == [["café", "b"]]
    with pytest.raises(InputError, match="line 2 is not in utf-8"):
        list(stream_lines(trickle(b"a\n", b"caf\xe9\n"), "utf-8"))


def test_an_endless_line_is_refused():
    endless = SimpleNamespace(read1=lambda size: b"a" * (limits.DOCUMENT_BYTES // 8))

    with pytest.raises(InputError, match="line 1 is past the limit"):
        list(stream_lines(endless))


def test_predictions_lose_the_guard_that_a_csv_gave_them(write):
    path = write("ID;Prediction;score\n'=a;'-ve;0,25\nb;pos;\n")

    assert read_predictions(path) == {"=a": ("-ve", 0.25), "b": ("pos", None)}


def test_predictions_in_json_are_not_altered(write):
    path = write('{"id": "\'=a", "prediction": 1}', "p.jsonl")

    assert read_predictions(path) == {"'=a": ("1", None)}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("id,prediction\na,x\na,y\n", "repeats the ids 'a'"),
        ("id,guess,other\na,x,y\n", "no column 'prediction'"),
        ("id,prediction,score\na,x,high\n", "line 2: 'high'"),
    ],
)
def test_faulty_predictions_are_refused(write, contents, cause):
    with pytest.raises(InputError, match=cause):
        read_predictions(write(contents))


@pytest.mark.parametrize(
    "contents",
    [
        "a1,pos\nb2,neg\n",
        "a1 pos\nb2 neg\n",
        "pos\ta1\nneg\tb2\n",
        "SentenceId\tSentiment\na1\tpos\nb2\tneg\n",
        "file,guess\na1,pos\nb2,neg\n",
        "which one is it?,what I think it is.\na1,pos\nb2,neg\n",
        "id,label\na1,pos\nb2,neg\n",
        "id,label,confidence,no_known_terms\na1,pos,0.9,false\nb2,neg,0.8,false\n",
        "id,score,label,predicted_label,confidence,no_known_terms\n"
        "a1,5,neg,pos,0.9,false\nb2,1,pos,neg,0.8,false\n",
    ],
)
def test_any_file_of_ids_and_answers_gives_predictions(write, contents):
    found = read_predictions(write(contents, "answers.txt"), ["a1", "b2"])

    assert found == {"a1": ("pos", None), "b2": ("neg", None)}


def test_a_first_row_that_looks_like_a_header_is_a_prediction_if_its_id_is_expected(write):
    assert list(read_predictions(write("one,x\ntwo,y\nsix,y\n"), ["one", "two", "six"])) == [
        "one",
        "two",
        "six",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_table_remembers_its_separator_and_encoding(write, encoding):
    table = read_inputs(write("text;price\ncafé;1,5\n".encode(encoding)), TEXT).table

    assert (table.separator, table.encoding, list(table.numbers)) == (";", encoding, [2])
