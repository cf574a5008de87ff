"""Limits on what is read, and damaged files."""

import gzip
import io
import random
import shutil
import tarfile
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest

from sentikit import limits
from sentikit.data import guards
from sentikit.data.loading import load
from sentikit.errors import InputError

FRAME = pd.DataFrame({"text": ['A "joy", truly', "so\ndull", "é"], "label": [1, 0, 0]})


@pytest.mark.parametrize(
    ("form", "where"),
    [
        (lambda text: {"pos/big.txt": text}, "pos/big.txt"),
        (lambda text: f"text,label\nok,a\n{text},b\n", "line 3"),
        (lambda text: f'{{"text": "ok"}}\n{{"text": "{text}"}}', "line 2"),
    ],
)
def test_a_document_past_the_limit_is_refused_with_its_place(read, monkeypatch, form, where):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)

    assert read(form("é" * 500)).kind == "text"
    with pytest.raises(InputError, match=f"{where} is past the limit"):
        read(form("é" * 501))


def test_a_cell_may_be_longer_than_the_csv_module_usually_allows(read):
    assert len(read(f"text,label\n{'word ' * 40_000}end,a\n").samples[0]) == 200_003


@pytest.mark.parametrize("kind", ["zip", "gztar", "gzip"])
def test_a_file_that_unpacks_too_far_is_refused(write, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(limits, "UNPACKED_FREE_BYTES", 100_000)
    if kind == "gzip":
        path = write(gzip.compress(b"a" * 500_000))
    else:
        path = shutil.make_archive(tmp_path / "a", kind, write({"pos/1": "a" * 500_000}, "f"))

    with pytest.raises(InputError, match="limit of 100 times its packed size"):
        load(path)


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_with_too_many_members_is_refused(write, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 3)
    folder = write({f"pos/{number}": "a" for number in range(4)}, "f")

    with pytest.raises(InputError, match="limit of 3 members"):
        load(shutil.make_archive(tmp_path / "a", kind, folder))


@pytest.mark.parametrize(("opening", "closing"), ["[]", ('{"a":', "}")])
def test_deep_json_is_refused(read, opening, closing):
    with pytest.raises(InputError, match="nested too deeply"):
        read(opening * 100_000 + "1" + closing * 100_000)


def test_a_workbook_with_a_far_cell_is_refused_before_it_is_filled_in(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(out := io.BytesIO())

    with pytest.raises(InputError, match="1,048,576 × 16,384 cells, past the limit"):
        read(out.getvalue())


def test_a_huge_libsvm_index_is_refused(read):
    with pytest.raises(InputError, match="line 1 has an index past the limit"):
        read("1 99999999999:1\n")


def test_too_many_columns_are_refused(read):
    with pytest.raises(InputError, match="50,001 columns, past the limit"):
        read("a," * 50_000 + "a")


def test_records_that_share_no_keys_are_refused():
    with pytest.raises(InputError, match="2,000 different keys, past the limit"):
        load([{f"key {number}": 1} for number in range(2000)])


@pytest.mark.parametrize("damage", [lambda b: b[:2560], lambda b: b[:2560] + b"x" + b[2561:]])
def test_a_tar_file_that_breaks_between_members_loses_none_in_silence(write, tmp_path, damage):
    folder = write({f"pos/{number}": "a" for number in range(40)}, "f")
    with tarfile.open(tmp_path / "a.tar", "w", format=tarfile.USTAR_FORMAT) as archive:
        archive.add(folder / "pos", "pos")

    with pytest.raises(InputError, match="breaks off"):
        load(write(damage((tmp_path / "a.tar").read_bytes())))


def test_too_many_classes_are_refused():
    with pytest.raises(InputError, match="limit of 1,000 classes"):
        load(["a"] * 3003, list(range(1001)) * 3)


@pytest.mark.parametrize(
    "contents",
    [
        "text\n" + "a b\n" * 20_000,
        {"0.csv": "a b\n" * 5000, "1.csv": "a b\n" * 5000},
        pd.DataFrame({"text": ["a b"] * 100_000}).to_parquet(),
    ],
    ids=["file", "shards", "Parquet"],
)
def test_data_too_large_for_memory_points_to_the_scheduler(read, monkeypatch, contents):
    monkeypatch.setattr(guards, "memory_bytes", lambda: 100_000)

    with pytest.raises(InputError, match=r"(?s)limit.*client"):
        read(contents)


@pytest.mark.parametrize(
    "clean",
    [
        FRAME.to_csv().encode(),
        FRAME.to_json(orient="records", lines=True).encode(),
        FRAME.to_parquet(),
        b"@relation r\n@attribute t string\n@attribute c {a,b}\n@data\n'x y',a\n{0 z,1 b}\n",
        b"+1 1:0.5 3:2\n-1 2:1\n",
    ],
    ids=["CSV", "JSON Lines", "Parquet", "ARFF", "LIBSVM"],
)
def test_a_damaged_file_gives_a_result_or_our_own_error(read, clean):
    rng = random.Random(0)
    for _ in range(100):
        damaged = bytearray(clean)
        start = rng.randrange(len(clean))
        damaged[start : start + rng.randrange(4)] = rng.choices(b'",\n\t{}[]:0\0\xff ', k=2)
        with suppress(InputError):
            data = read(bytes(damaged))
            assert len(data.labels) == len(set(data.ids))
