import csv
import json

import pytest

import sentikit
from sentikit import InputError


@pytest.fixture(scope="module")
def model():
    return sentikit.train("sample", "multinomial-nb")


def test_each_partition_gets_a_shard_of_answers_in_order(client, shards, reviews, model, tmp_path):
    out = tmp_path / "new" / "out"
    paths = sentikit.predict_shards(shards, model, out, client=client, format="jsonl", abstain=0.9)
    rows = [json.loads(line) for path in paths for line in path.read_text().splitlines()]

    assert len(paths) > 4 and paths == sorted(out.iterdir())
    assert [row["id"] for row in rows] == [str(row) for row in range(1, 401)]
    assert [row["text"] for row in rows] == [row["text"] for row in reviews]
    assert [row["predicted_label"] for row in rows] == model.predict(shards, abstain=0.9)
    assert list(tmp_path.iterdir()) == [out.parent]


def test_a_table_keeps_its_own_ids_and_its_empty_texts(client, write, model, tmp_path):
    records = [{"review_id": "x7", "text": "Superb"}, {"review_id": "y8", "text": ""}]
    data = write(tmp_path / "a.csv", records)
    (path,) = sentikit.predict_shards(data, model, tmp_path / "out", client=client, explain=True)
    rows = list(csv.DictReader(path.read_text().splitlines()))

    assert [(row["id"], row["no_known_terms"]) for row in rows] == [("x7", "false"), ("y8", "true")]
    assert "superb" in rows[0]["explanation"]


def test_a_bad_row_leaves_no_output(client, write, reviews, model, tmp_path):
    data = write(tmp_path / "a.jsonl", reviews)
    data.write_text(data.read_text() + "{")

    with pytest.raises(InputError, match="line 401"):
        sentikit.predict_shards(data, model, tmp_path / "out", client=client)

    assert list(tmp_path.iterdir()) == [data]


def test_a_folder_in_use_is_left_alone(client, shards, model, tmp_path):
    (tmp_path / "part-00000.csv").write_text("mine")

    with pytest.raises(InputError, match="already exists"):
        sentikit.predict_shards(shards, model, tmp_path, client=client)

    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_shards_take_chosen_columns_and_probabilities(client, write, tmp_path):
    records = [
        {"key": "x7", "text": "Superb", "label": "neg"},
        {"key": "y8", "text": "Dull", "label": "pos"},
    ]
    data = write(tmp_path / "a.csv", records)

    (path,) = sentikit.predict_shards(
        data, None, tmp_path / "out", client=client, id_column="key",
        columns=["id", "label", "probability_pos"],
    )  # fmt: skip

    header, *rows = csv.reader(path.read_text().splitlines())
    assert header == ["id", "label", "probability_pos"]
    assert [row[:2] for row in rows] == [["x7", "pos"], ["y8", "neg"]]
    expected = sentikit.predict(data).probabilities[:, -1]
    assert [float(row[2]) for row in rows] == pytest.approx(expected)


def test_shards_get_the_answers_that_one_process_gives(client, write, tmp_path):
    pairs = [
        ("Awful", "It came in a box on Tuesday and I opened it"),
        ("", "The parcel came on Monday"),
        ("", ""),
        ("", "No comment"),
        ("", "O produto chegou atrasado e não funciona como deveria"),
        ("Love it", "It fits well and the colour is just as shown"),
    ]
    data = write(tmp_path / "a.csv", [{"review_title": a, "review": b} for a, b in pairs] * 120)
    sentikit.predict(data, output=tmp_path / "usual.csv")
    paths = sentikit.predict_shards(data, None, tmp_path / "out", client=client)

    def read(path):
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    rows = [row for path in paths for row in read(path)]
    assert len(paths) > 1 and rows == read(tmp_path / "usual.csv")
    assert [row["label"] for row in rows[:6]] == ["neg", "neutral", "", "", "", "pos"]
