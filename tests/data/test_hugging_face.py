"""Hugging Face datasets, with local data only."""

import datasets
import pytest

from sentikit.data.loading import load
from sentikit.errors import InputError

NAMES = datasets.ClassLabel(names=["neg", "pos"])


def split(codes, label=NAMES):
    features = datasets.Features({"sentence": datasets.Value("string"), "label": label})
    texts = [f"film {number}" for number in range(len(codes))]
    return datasets.Dataset.from_dict({"sentence": texts, "label": codes}, features=features)


def test_class_names_are_kept_and_minus_one_is_unlabelled():
    data = load(split([1, -1, 0, 1]).select([2, 1, 0]))

    assert (data.samples, data.labels) == (["film 2", "film 0"], ["neg", "pos"])
    assert data.unlabelled.read()[0] == ["film 1"]


def test_a_list_of_classes_is_several_labels():
    assert load(split([[0, 1], []], datasets.Sequence(NAMES))).labels == [("neg", "pos"), ()]


@pytest.mark.parametrize("saved", [False, True])
def test_splits_become_parts(tmp_path, saved):
    splits = {"train": [0, 1], "validation": [0], "test": [1], "unsupervised": [-1] * 3}
    source = datasets.DatasetDict({name: split(codes) for name, codes in splits.items()})
    source.save_to_disk(tmp_path)

    data = load(tmp_path if saved else source)

    assert (data.labels, data.test.labels) == (["neg", "pos"], ["pos"])
    assert len({*data.ids, *data.test.ids, *data.unlabelled.read()[1]}) == 6
    assert data.dev.labels == ["neg"]


def test_a_saved_split_keeps_names_given_after_it_was_made(tmp_path):
    split([1, 0], datasets.Value("int64")).cast_column("label", NAMES).save_to_disk(tmp_path)

    assert load(tmp_path).labels == ["pos", "neg"]


def test_a_test_split_with_hidden_labels_is_unlabelled_data():
    data = load(datasets.DatasetDict(train=split([0, 1]), test=split([-1, -1, -1])))

    assert (data.test, data.unlabelled.count) == (None, 3)


@pytest.mark.parametrize(
    ("typed", "asked"),
    [
        ("hf:a/b", (None, None)),
        ("hf:a/b:sst2", ("sst2", None)),
        ("hf:a/b:test", (None, "test")),
        ("hf:a/b::extra", (None, "extra")),
        ("hf:a/b:train+test", (None, "train+test")),
        ("hf:a/b:train[:10]", (None, "train[:10]")),
        ("hf:a/b:sst2:train[5:10]", ("sst2", "train[5:10]")),
    ],
)
def test_an_id_may_have_a_configuration_and_a_split(monkeypatch, typed, asked):
    calls, found = [], split([0, 1])

    def load_dataset(path, config, split):
        calls.append((path, config, split))
        return found

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)

    assert load(typed).name == typed
    assert calls == [("a/b", *asked)]


def test_a_failure_to_fetch_is_our_own_error(monkeypatch):
    def load_dataset(*_, **__):
        raise ConnectionError("no network")

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)

    with pytest.raises(InputError, match="Could not load hf:a/b: no network"):
        load("hf:a/b")


def test_a_streamed_dataset_reads_as_one_that_is_held_whole():
    splits = {"train": split([1, -1, 0]), "test": split([0])}
    streams = {name: each.to_iterable_dataset() for name, each in splits.items()}

    one, both = load(streams["train"]), load(datasets.IterableDatasetDict(streams))

    assert (one.labels, one.unlabelled.count) == (["pos", "neg"], 1)
    assert (both.labels, both.test.labels) == (["pos", "neg"], ["neg"])


def test_a_column_named_label_beats_another_with_class_names():
    source = split([0, 1]).rename_column("label", "topic").add_column("label", ["x", "y"])

    assert load(source).labels == ["x", "y"]
    assert load(source.remove_columns("label")).labels == ["neg", "pos"]
