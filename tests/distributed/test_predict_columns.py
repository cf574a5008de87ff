import csv

import pytest

import sentikit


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
    expected = sentikit.predict(data).probabilities[:, 1]
    assert [float(row[2]) for row in rows] == pytest.approx(expected)
