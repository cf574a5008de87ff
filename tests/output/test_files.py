import random
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sentikit
from sentikit.output.destination import write_rows

OURS = ["label", "confidence", "no_known_terms", "no_label_because"]


def kept(model, contents, **options):
    Path("in.csv").write_bytes(contents)
    sentikit.predict("in.csv", model, output="out.csv", keep_format=True, **options)
    return Path("out.csv").read_bytes()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16-be", "\ufeff")],
)
def test_keep_format_only_adds_to_the_end_of_each_row(model, encoding, mark, line_end):
    rows = ["Preis;Text", '-1,5;"good; fun\ncafé"', "2,25;bad dull"]
    contents = (mark + line_end.join([*rows, ""])).encode(encoding)

    written = kept(model, contents).decode(encoding)

    added = [";" + ";".join(OURS), r";pos;0,\d+;false;", r";neg;0,\d+;false;"]
    lines = (row + ours + line_end for row, ours in zip(rows, added, strict=True))
    assert re.fullmatch(mark + "".join(lines), written)


@pytest.mark.parametrize(
    ("separator", "number", "mark"),
    [(";", "4", ","), (";", "4.5", "."), ("\t", "4", "."), ("\t", "4,5", ","), (",", "4", ".")],
)
def test_the_decimal_mark_follows_the_files_own_numbers(model, separator, number, mark):
    rows = f"text|stars\ngood fun|{number}\nbad dull|1\n".replace("|", separator)

    assert f"pos{separator}0{mark}" in kept(model, rows.encode()).decode()


def test_keep_format_keeps_the_lines_above_the_data_and_guards_formulas(model):
    rows = b"sep=;\nMarch export\n\ntext;stars\n=good fun;5\nbad dull;1\n"

    assert kept(model, rows).startswith(
        f"sep=;\nMarch export\n\ntext;stars;{';'.join(OURS)}\n'=good fun;5;pos;".encode()
    )


def test_keep_format_takes_chosen_columns(model):
    rows = b"key;text\na;good fun\nb;bad dull\n"

    assert kept(model, rows, columns=["key", "label"]) == b"key;label\na;pos\nb;neg\n"


def test_keep_format_refuses_another_format(model):
    Path("in.csv").write_bytes(b"text,stars\ngood fun,5\nbad dull,1\n")

    with pytest.raises(sentikit.InputError, match=r"End the name with \.csv"):
        sentikit.predict("in.csv", model, output="out.xlsx", keep_format=True)


@pytest.fixture
def parquet():
    columns = {
        "text": ["good fun", "bad dull"],
        "label": pa.array([1, None], pa.int8()),
        "day": [date(2026, 3, 1), None],
        "price": [Decimal("1.10"), Decimal("2.50")],
        "user": [{"age": 30}, {"age": 40}],
        "vector": [[0.5], [1.5]],
    }
    pq.write_table(pa.table(columns), "in.parquet")
    return pq.read_table("in.parquet")


def test_a_parquet_file_keeps_its_columns_and_their_types(model, parquet):
    sentikit.predict("in.parquet", model, output="out.parquet", abstain=1)

    table = pq.read_table("out.parquet")
    assert table.select(parquet.column_names).equals(parquet)
    assert table.column_names[6:] == ["predicted_label", *OURS[1:]]
    assert table.schema.types[6:] == [pa.string(), pa.float64(), pa.bool_(), pa.string()]


def test_a_parquet_files_types_reach_chosen_columns_and_workbooks(model, parquet):
    sentikit.predict("in.parquet", model, output="out.parquet", columns=["day", "label"])
    sentikit.predict("in.parquet", model, output="out.xlsx")

    assert pq.read_table("out.parquet").to_pylist()[0] == {"day": date(2026, 3, 1), "label": "pos"}
    first = pd.read_excel("out.xlsx", engine="openpyxl").iloc[0]
    assert (first["day"], first["price"]) == (pd.Timestamp("2026-03-01"), 1.1)


def test_answers_keep_a_data_frames_index(model):
    frame = pd.DataFrame({"review": ["good fun", "bad dull"], "stars": [5, 1]}, index=[7, 3])

    answers = sentikit.predict(frame, model, output="out.parquet", probabilities=True)

    assert answers.to_frame()["label"].to_dict() == {7: "pos", 3: "neg"}
    written = pd.read_parquet("out.parquet")
    assert written["probability_pos"].tolist() == answers.probabilities[:, 1].tolist()
    assert written["stars"].tolist() == [5, 1]


@pytest.mark.parametrize(
    ("data", "output"),
    [("data/a.csv", "data/a.csv"), ("data", "data/a.csv"), ("data/a.csv", "model.csv")],
)
def test_python_never_overwrites_an_input(model, data, output):
    Path("data").mkdir()
    Path("data/a.csv").write_bytes(b"text,stars\ngood fun,5\nbad dull,1\n")
    model.save("model.csv")
    before = Path(output).read_bytes()

    with pytest.raises(sentikit.InputError, match="would replace an input"):
        sentikit.predict(data, "model.csv", output=output)
    assert Path(output).read_bytes() == before


def test_an_earlier_output_is_replaced(model):
    sentikit.predict(["good"], model, output="out.tsv", columns=["id", "label"])
    sentikit.predict(["bad"], model, output="out.tsv", columns=["id", "label"])

    assert Path("out.tsv").read_bytes() == b"id\tlabel\r\n1\tneg\r\n"


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"text_colum": "a"}, "no option 'text_colum'"),
        ({"columns": ["id"]}, "none is named"),
        ({"keep_format": True}, "none is named"),
        ({"columns": ["id", "lable"], "output": "out.csv"}, "Did you mean 'label'"),
        ({"columns": ["explanation"], "output": "out.csv"}, "Add `explain`"),
        ({"output": "out.xls"}, r"End the name with \.xlsx"),
        ({"neutral": True}, "already open"),
    ],
)
def test_a_wrong_option_is_refused(model, options, problem):
    with pytest.raises(sentikit.InputError, match=problem):
        sentikit.predict(["good"], model, **options)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("out.csv", pd.read_csv),
        ("out.parquet", pd.read_parquet),
        ("out.xlsx", lambda name: pd.read_excel(name, engine="calamine")),
    ],
)
def test_a_table_gets_each_explanation_on_one_line(model, name, read):
    answers = sentikit.predict(["good but dull", "bad"], model, output=name, explain=True)

    assert read(name)["explanation"].tolist() == list(map(str, answers.explanations))


def test_a_negative_number_is_never_guarded():
    write_rows(Path("out.csv"), [{"score": [float("-inf"), -1e-5, "-x", None], "n": [1, 2, 3, 4]}])

    assert Path("out.csv").read_bytes() == b"score,n\r\n-inf,1\r\n-1e-05,2\r\n'-x,3\r\n,4\r\n"


@pytest.mark.parametrize("keep_format", [False, True])
@pytest.mark.parametrize("ending", ["csv", "tsv"])
def test_our_own_output_reads_back_as_the_text_that_went_in(model, ending, keep_format):
    rng = random.Random(0)
    texts = ["".join(rng.choices("'''=+-@1 \"", k=3)) + "good" for _ in range(200)]
    texts = [text.strip() for text in texts]
    sentikit.predict(texts, model, output=f"once.{ending}")

    again = sentikit.predict(
        f"once.{ending}", model, output=f"twice.{ending}", keep_format=keep_format
    )

    assert again.inputs.samples == texts
    assert Path(f"twice.{ending}").read_bytes() == Path(f"once.{ending}").read_bytes()
    cells = pd.read_csv(f"twice.{ending}", sep={"csv": ",", "tsv": "\t"}[ending])["text"]
    assert not cells.str.startswith(("=", "+", "-", "@")).any()


def test_a_csv_file_that_is_named_after_a_json_file_is_read_back(model):
    sentikit.predict(["good fun", "bad dull"], model, output="reviews.json.csv")

    assert sentikit.predict("reviews.json.csv", model).labels == ["pos", "neg"]


def test_a_corrected_label_in_a_csv_file_is_kept(model):
    sentikit.predict(["good fun", "bad dull"], model, output="once.csv")
    Path("edited.csv").write_bytes(Path("once.csv").read_bytes().replace(b"pos", b"neg"))

    sentikit.predict("edited.csv", model, output="twice.csv")

    table = pd.read_csv("twice.csv")
    assert (list(table["label"]), list(table["predicted_label"])) == (["neg"] * 2, ["pos", "neg"])


@pytest.mark.parametrize("output", ["twice.csv", "twice.xlsx"])
def test_corrected_labels_survive_another_model_and_are_still_not_true_ones(model, output, notes):
    sentikit.predict(["good fun", "bad dull"], output="once.csv")
    Path("edited.csv").write_bytes(Path("once.csv").read_bytes().replace(b"pos", b"neg"))

    sentikit.predict("edited.csv", model, output=output)

    table = pd.read_csv(output) if "csv" in output else pd.read_excel(output, engine="calamine")
    assert (list(table["label"]), list(table["predicted_label"])) == (["neg"] * 2, ["pos", "neg"])
    assert "Kept the earlier model's 'label'" in notes()
    assert sentikit.summarise(output).basis == "model"


def test_a_probability_that_the_user_added_after_ours_is_kept(model):
    sentikit.predict(["good fun", "bad dull"], model, output="once.csv", probabilities=True)
    pd.read_csv("once.csv").assign(probability_of_return=[0.25, 0.5]).to_csv("in.csv", index=False)

    sentikit.predict("in.csv", model, output="twice.csv")

    table = pd.read_csv("twice.csv").filter(like="probability")
    assert table.to_dict("list") == {"probability_of_return": [0.25, 0.5]}


def test_a_second_run_keeps_the_users_columns_that_are_named_like_ours(model):
    Path("in.csv").write_bytes(b"text,probability_of_return\ngood fun,0.25\nbad dull,0.5\n")
    sentikit.predict("in.csv", model, output="once.csv")

    sentikit.predict("once.csv", model, output="twice.csv")

    assert list(pd.read_csv("twice.csv")["probability_of_return"]) == [0.25, 0.5]


def test_keep_format_keeps_a_totals_row_and_a_footer(model):
    rows = b"shop;text;stars\nA;good fun;5\nB;bad dull;1\nTotal;2 reviews;6\n\nSource: our survey\n"

    assert kept(model, rows).endswith(b";false;\nTotal;2 reviews;6;;;;\n\nSource: our survey\n")
