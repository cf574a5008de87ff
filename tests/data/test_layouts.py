"""Folders and archives."""

import gzip
import pickle
import shutil

import numpy as np
import pytest

import sentikit
from sentikit.data.loading import load
from sentikit.errors import InputError

REVIEWS = {"pos/b.txt": "Lovely", "pos/a.txt": "Warm\r\nfilm", "neg/a.txt": "Dull"}
CORPUS = {
    "README": "About",
    "words.vocab": "a",
    "train/urls.txt": "x",
    "train/unsup/1.txt": "Seen on a train",
    **{f"{part}/{file}": text for part in ("train", "test") for file, text in REVIEWS.items()},
}


def test_class_folders_are_read_in_order_with_their_paths_as_ids(read):
    data = read(REVIEWS)

    assert data.samples == ["Dull", "Warm\nfilm", "Lovely"]
    assert (data.labels, data.ids) == (["neg", "pos", "pos"], sorted(REVIEWS))


def test_hidden_and_system_files_are_skipped_in_one_note(read):
    junk = {"neg/._a.txt": b"\0\5", "neg/desktop.ini": "x", ".ipynb_checkpoints/a.txt": "x"}

    data = read(REVIEWS | junk)

    assert data.classes == {"neg": 1, "pos": 2}
    assert len(data.notes) == 1 and "3 hidden" in data.notes[0]


def test_each_document_has_its_own_encoding(read):
    encodings = ["cp1252", "utf-16", "utf-8", "utf-8-sig"]

    data = read({f"pos/{encoding}.txt": "café".encode(encoding) for encoding in encodings})

    assert data.samples == ["café"] * 4


@pytest.mark.parametrize("wrapped", [True, False])
@pytest.mark.parametrize("kind", ["zip", "gztar", "tar"])
def test_an_archive_reads_as_its_folder(write, tmp_path, kind, wrapped):
    folder = write(CORPUS, "corpus")
    inside = (tmp_path, "corpus") if wrapped else (folder,)

    packed, plain = load(shutil.make_archive(tmp_path / "a", kind, *inside)), load(folder)

    for data in (packed, plain):
        assert data.ids == [f"train/{file}" for file in sorted(REVIEWS)]
        assert data.test.samples == data.samples == ["Dull", "Warm\nfilm", "Lovely"]
        assert data.unlabelled.read() == (["Seen on a train"], ["train/unsup/1.txt"])


def test_unlabelled_documents_are_read_only_when_used(write):
    folder = write(REVIEWS | {"unlabelled/1.txt": "before"}, "corpus")
    data = load(folder)

    (folder / "unlabelled" / "1.txt").write_text("after")

    assert (data.unlabelled.count, data.unlabelled.read()[0]) == (1, ["after"])


def test_a_test_folder_without_classes_is_unlabelled_data(read):
    data = read({f"train/{file}": text for file, text in REVIEWS.items()} | {"test/1.txt": "Hm"})

    assert (data.test, data.unlabelled.read()) == (None, (["Hm"], ["test/1.txt"]))


def test_published_folds_come_from_file_names(read):
    assert read({"neg/cv012_5.txt": "a", "pos/cv999_1.txt": "b"})._published_folds == [0, 9]
    assert read(REVIEWS, "other")._published_folds is None


def test_training_and_test_tables_share_columns_and_classes(read):
    files = {
        "my_train.csv": "a,b,kind\n1,2,x\n3,4,y\n5,6,y\n",
        "my_test.csv": "kind;b;a\nY;8;7\n",
        "dev.csv": "a,b,kind\n0,0,x\n",
    }

    data = read(files)

    assert (data.test.samples.tolist(), data.test.labels) == ([[7, 8]], ["y"])
    assert (data.ids, data.test.ids) == (["train/1", "train/2", "train/3"], ["1"])
    assert (data.dev.samples.tolist(), data.dev.labels, data.dev.ids) == (
        [[0, 0]],
        ["x"],
        ["dev/1"],
    )
    assert data.layout.endswith("in train, dev and test parts")


def test_a_dev_folder_is_read_beside_a_test_folder_with_no_labels(read):
    files = {
        f"{part}/{c}/1.txt": f"{part} {c}" for part in ("train", "dev") for c in ("neg", "pos")
    }

    data = read(files | {"test/1.txt": "unseen"})

    assert (data.dev.samples, data.dev.labels) == (["dev neg", "dev pos"], ["neg", "pos"])
    assert (len(data), data.test, data.unlabelled.count) == (2, None, 1)


@pytest.mark.parametrize(("rule", "tested"), [("meh=", 2), ("meh=neg", 3)])
def test_a_label_that_only_the_test_file_has_can_be_relabelled(write, rule, tested):
    rows = "text,label\nA joy,pos\nSo dull,neg\n"
    train, test = write(rows, "old.csv"), write(rows + "So so,meh\n", "new.csv")

    result = sentikit.evaluate(train, "multinomial-nb", test=test, relabel=[rule])

    assert result.data.n_test == tested
    with pytest.raises(InputError, match=r"new\.csv has the label 'meh'"):
        sentikit.evaluate(train, "multinomial-nb", test=test)
    with pytest.raises(InputError, match="no label 'mhe' to relabel"):
        sentikit.evaluate(train, "multinomial-nb", test=test, relabel=["mhe="])


def test_a_test_table_without_the_label_column_is_unlabelled_data(read):
    files = {"train.csv": "text,shop,label\nfine,a,pos\n", "test.csv": "text,shop\nhm,a\nso,a\n"}

    data = read(files, label_column="label")

    assert (data.test, data.unlabelled.read()[0]) == (None, ["hm", "so"])


def test_shards_are_joined_by_column_name(read):
    second = gzip.compress(b'{"label": "neg", "text": "dull"}\n')
    shards = {"0.csv": "text,label\nfine,pos\n", "1.jsonl.gz": second, "_SUCCESS": ""}

    data = read(shards)

    assert (data.samples, data.labels, data.ids) == (["fine", "dull"], ["pos", "neg"], ["1", "2"])
    with pytest.raises(InputError, match=r"2\.csv has the columns"):
        read(shards | {"2.csv": "text,stars\nok,3\n"})


@pytest.mark.parametrize("folder", ["label={}/part.csv", "{}/part.csv"])
def test_shards_may_be_labelled_by_their_folders(read, folder):
    data = read({folder.format(label): f"text\n{label} film\n" for label in ("neg", "pos")})

    assert (data.samples, data.labels) == (["neg film", "pos film"], ["neg", "pos"])


@pytest.mark.parametrize("pattern", ["{}.txt", "rt-polarity.{}", "train_{}.txt", "{}/all.txt"])
def test_one_file_for_each_class(read, pattern):
    files = {pattern.format("neg"): "bad, so bad\n\ndull\n", pattern.format("pos"): "good"}

    data = read(files | {"README.txt": "About"}, lines=True)

    assert (data.samples, data.labels) == (["bad, so bad", "dull", "good"], ["neg", "neg", "pos"])
    assert data.ids[1] == pattern.format("neg") + ":3"


def test_a_flat_folder_is_unlabelled_and_says_what_gives_labels(read):
    data = read({"a.txt": "one", "night_train.txt": "two"})

    assert data.unlabelled.read() == (["one", "two"], ["a.txt", "night_train.txt"])
    assert "--label-file" in data.notes[0]


TEXTS = {"reviews/1.txt": "Dull", "reviews/2.txt": "Fine", "reviews/3.txt": "Hm"}


@pytest.mark.parametrize(
    "listing",
    ["2\tPOS\n1\tNEG\n", "label,file\nPOS,2.txt\nNEG,reviews/1.txt\n", "1.txt NEG\n2.txt POS\n"],
)
def test_a_label_file_names_the_documents(read, write, listing):
    given = read(TEXTS, label_file=write(listing, "labels"))
    beside = read(TEXTS | {"labels.csv": listing}, "both")

    for data in (given, beside):
        assert (data.samples, data.labels) == (["Dull", "Fine"], ["NEG", "POS"])
        assert data.unlabelled.read()[0] == ["Hm"]


@pytest.mark.parametrize(
    ("listing", "cause"),
    [("1,a\n9,b\n", "line 2 names '9'"), ("1,a\n1,b\n", "second label"), ("x,a", "does not list")],
)
def test_a_wrong_label_file_is_refused(read, write, listing, cause):
    with pytest.raises(InputError, match=cause):
        read(TEXTS, label_file=write(listing, "labels.csv"))


def test_an_empty_folder_and_a_missing_path_are_refused(write):
    folder = write({}, "reviews")

    with pytest.raises(InputError, match="is empty"):
        load(folder)
    with pytest.raises(InputError, match=r"Did you mean '.*reviews'"):
        load(folder.with_name("reveiws"))


@pytest.mark.parametrize("parts", ["train1 train2", "train unsup unlabelled"])
def test_two_folders_for_one_part_are_refused(read, parts):
    with pytest.raises(InputError, match="several folders for one part"):
        read(dict.fromkeys(parts.split(), REVIEWS))


@pytest.mark.parametrize(("files", "spare"), [(REVIEWS, []), (CORPUS, ["Seen on a train"])])
def test_a_dataset_is_pickled_with_its_unlabelled_texts(read, files, spare):
    data = pickle.loads(pickle.dumps(read(files)))

    assert (data.labels, data.unlabelled.read()[0]) == (["neg", "pos", "pos"], spare)


def test_only_64_columns_with_every_shade_of_the_digits_are_pictures():
    cells = np.arange(128).reshape(2, 64)
    digits, answers = load(cells % 17, ["a", "b"]), load(cells % 2, ["a", "b"])

    assert (digits._image_shape, answers._image_shape) == ((8, 8), None)
    assert "8 × 8 pictures" in digits.notes[-1]


def test_a_label_file_may_have_other_columns_such_as_a_group(read, write):
    listing = write("author,file,label\nAnn,1.txt,NEG\nBob,2.txt,POS\n", "labels.csv")

    data = read(TEXTS, label_file=listing, group_column="author")

    assert (data.samples, data.labels) == (["Dull", "Fine"], ["NEG", "POS"])
    assert (data.ids, data.groups) == (["reviews/1.txt", "reviews/2.txt"], ["Ann", "Bob"])
