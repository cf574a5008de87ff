import gzip
import json
import random

import pytest

import sentikit
from sentikit import InputError
from sentikit.data.formats import read_file
from sentikit.data.options import Reading


def in_parts(path, size=3_000, **options):
    from sentikit.distributed.partitions import Shard, cut, read_partition

    reading = Reading(**options)
    return [read_partition(each, reading) for each in cut(Shard(path, "f", {}), reading, size)]


def rows_of(*tables):
    return [
        (table.place(row), *cells)
        for table in tables
        for row, cells in enumerate(zip(*table.cells, strict=True))
    ]


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.csv", {}), ("a.jsonl", {}), ("a.parquet", {}), ("a.parquet", {"row_group_size": 7})],
)
def test_partitions_hold_each_row_once_under_its_own_place(tmp_path, write, reviews, name, options):
    path = write(tmp_path / name, reviews, **options)
    tables = in_parts(path)

    assert len(tables) > 10
    assert rows_of(*tables) == rows_of(read_file(path.read_bytes(), name, Reading()))


def test_a_compressed_file_with_no_header_is_cut_too(tmp_path):
    text = "".join(f'Review\tpos\nA 5" screen, no. {row}\tneg\n' for row in range(300))
    (path := tmp_path / "a.tsv.gz").write_bytes(gzip.compress(f"Fine film\tpos\n{text}".encode()))
    tables = in_parts(path)

    assert len(tables) > 2
    assert rows_of(*tables) == rows_of(
        read_file(gzip.decompress(path.read_bytes()), "f", Reading())
    )


@pytest.mark.parametrize("seed", range(5))
def test_quote_marks_behind_backslashes_in_cells_of_several_lines_are_refused(tmp_path, seed):
    rng, pieces = random.Random(seed), ["fine", "dull, slow", 'a 5\\" screen', "\n", "C:\\\\"]
    cells = (" ".join(["So", *rng.choices(pieces, k=6)]) for _ in range(300))
    text = "".join(f'"{cell}",{rng.choice(["pos", "neg"])}\n' for cell in cells)
    (path := tmp_path / "a.csv").write_text(f"text,label\n{text}", "utf-8")

    with pytest.raises(InputError, match="must write a quote mark as"):
        in_parts(path, 500)


@pytest.mark.parametrize("header", ["text", "text,label"])
def test_blank_rows_to_predict_are_neither_lost_nor_doubled(tmp_path, header):
    blank = "," * header.count(",")
    text = "".join(f"Review {row}{blank}\n{blank}\n{blank}\n" for row in range(500))
    (path := tmp_path / "a.csv").write_text(f"{header}\n{text}The last{blank}\n")
    whole = read_file(path.read_bytes(), "f", Reading(predicting=True))

    assert len(whole) == 1501
    assert rows_of(*in_parts(path, 500, predicting=True)) == rows_of(whole)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_has_no_row_a_line_is_read_whole(tmp_path, reviews, encoding):
    (path := tmp_path / "a.json").write_text(json.dumps(reviews, indent=1), encoding)

    assert [len(table) for table in in_parts(path, encoding=encoding)] == [400]


@pytest.mark.parametrize(
    ("name", "bad", "problem"),
    [
        ("a.jsonl", b'{"text": oops}', "is not valid JSON"),
        ("a.csv", b"one,too,many,cells", "has 4 fields"),
        ("a.csv", b"caf\xe9,pos", "is not in utf-8"),
    ],
)
def test_a_bad_row_is_reported_with_its_file_and_line(client, write, tmp_path, name, bad, problem):
    rows = [{"text": f"This is review {row}", "label": "ab"[row % 2]} for row in range(2000)]
    lines = write(path := tmp_path / name, rows).read_bytes().splitlines()
    path.write_bytes(b"\n".join([*lines[:1776], bad, *lines[1776:]]))

    with pytest.raises(InputError) as caught:
        sentikit.rank(tmp_path, client=client)

    assert f"{name}, line 1777 {problem}" in caught.value.problem


def test_labels_are_found_and_merged_across_shards_of_one_class(client, write, reviews, tmp_path):
    for number, mood in enumerate(["bad", "bad", "Good", "good", "good ", ""]):
        rows = [{"shop": "x", "body": row["text"], "mood": mood} for row in reviews[number::20]]
        write(tmp_path / f"{number}.jsonl", rows)
    (tmp_path / "6.jsonl").touch()
    ours = sentikit.rank(f"{tmp_path}/*.jsonl", client=client)
    (tmp_path / "6.jsonl").unlink()

    assert ours.labels == ("bad", "good")
    assert ours == sentikit.rank(tmp_path)


@pytest.mark.parametrize("prefix", ["label=", ""])
def test_folders_can_name_the_classes(client, write, reviews, tmp_path, prefix):
    for label, rows in {"neg": reviews[:50], "pos": reviews[-50:]}.items():
        write(tmp_path / f"{prefix}{label}/0.parquet", [{"text": row["text"]} for row in rows])

    assert sentikit.rank(tmp_path, client=client) == sentikit.rank(tmp_path)


def test_a_shard_with_other_columns_is_refused(client, write, reviews, tmp_path):
    for number in range(20):  # The second is not among those that the columns are judged by.
        names = ("text", "verdict" if number == 1 else "label")
        rows = [dict(zip(names, row.values(), strict=False)) for row in reviews[number::40]]
        write(tmp_path / f"{number:02}.jsonl", rows)

    with pytest.raises(InputError, match=r"01\.jsonl has the columns 'text', 'verdict'"):
        sentikit.rank(tmp_path, client=client)


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([{"x": row / 3, "y": row / 7, "label": row % 2} for row in range(9)], "column of texts"),
        ([{"text": "Good fun", "labels": ["a", "b"]}] * 3, "several labels"),
        ([{"text": "Good fun", "label": "pos"}] * 3, "only class"),
        ([{"text": "Good fun"}] * 3, "no labelled instances"),
        ([], "no rows"),
    ],
)
def test_data_that_cannot_be_learned_from_is_refused(client, write, tmp_path, rows, problem):
    with pytest.raises(InputError, match=problem):
        sentikit.train(write(tmp_path / "a.jsonl", rows), client=client)


def test_a_source_must_be_files(client, tmp_path):
    with pytest.raises(InputError, match="No file or folder matches"):
        sentikit.train(tmp_path / "*.csv", client=client)
    with pytest.raises(InputError, match="Workers cannot read a Dataset"):
        sentikit.train(sentikit.load("sample"), client=client)


def test_data_too_large_for_memory_points_to_the_scheduler(shards, monkeypatch):
    monkeypatch.setattr("sentikit.data.guards.memory_bytes", lambda: 10_000)

    with pytest.raises(InputError, match="`client`"):
        sentikit.train(shards)
