"""A real scheduler with two worker processes on loopback, and small shards for it."""

import csv
import json
import random

import pyarrow
import pyarrow.parquet
import pytest

import sentikit


@pytest.fixture(scope="session")
def client():
    pytest.importorskip("distributed")
    from sentikit.distributed.connecting import local_cluster

    with local_cluster(2, 2_000_000_000) as client:
        yield client


@pytest.fixture(autouse=True)
def small_partitions(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("sentikit.distributed.shard_table.PARTITION_BYTES", 12_000)
    monkeypatch.setattr("sentikit.distributed.counted.BUCKET_TERMS", 1_000)


@pytest.fixture(scope="session")
def write():
    """Write records in the format that a path's name says."""

    def write(path, records, **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".parquet":
            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path, **options)
        elif path.suffix == ".jsonl":
            path.write_text("".join(json.dumps(record) + "\n" for record in records))
        else:
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.DictWriter(file, records[0])
                writer.writeheader()
                writer.writerows(records)
        return path

    return write


@pytest.fixture(scope="session")
def reviews():
    """Four hundred rows, sorted by class, with line breaks, quotes and words seen only once."""
    sample, rng = sentikit.load("sample"), random.Random(0)
    pairs = sorted(zip(sample.labels, sample.samples, strict=True))
    return [
        {
            "text": f'{text}\n"{rng.choice(sample.samples)[:30]}", café{row}x{copy}',
            "label": label,
            "stars": rng.choice([1, 2, 3] if label == "neg" else [3, 4, 5]),
        }
        for row, (label, text) in enumerate(pairs)
        for copy in range(2)
    ]


@pytest.fixture(scope="session")
def shards(tmp_path_factory, write, reviews):
    """A folder with a shard in each format."""
    folder = tmp_path_factory.mktemp("shards")
    write(folder / "a.jsonl", reviews[:150])
    write(folder / "b.csv", reviews[150:290])
    write(folder / "c.parquet", reviews[290:])
    return folder


@pytest.fixture(scope="session")
def texts():
    return [text[20:] for text in sentikit.load("sample").samples[::4]] + ["", "unheard-of"]


@pytest.fixture(scope="session")
def scores(texts):
    """Return a model's scores for `texts`, before calibration."""
    from sentikit.features.corpus import Corpus

    return lambda model: model._pipeline.scores(Corpus(texts).everything())
