"""The model file: what goes in comes out, and nothing else gets in."""

import io
import json
import os
import re
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import StandardScaler

import sentikit
from sentikit import InputError, limits
from sentikit._support.model_signature import looks_like_model
from sentikit.learners import MODELS
from sentikit.model.file import KINDS

SAVED = Path(__file__).with_name("saved")
MAKER = runpy.run_path(str(SAVED / "make.py"))
RECIPES = MAKER["RECIPES"]
NEED_AN_EXTRA = {"pretrained", "adapter", "cascade"}  # See tests/features/test_pretrained.py.


@pytest.fixture(scope="module")
def sources():
    return MAKER["sources"]()


def members(name):
    with zipfile.ZipFile(SAVED / f"{name}.sentikit") as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def packed(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in contents.items():
            archive.writestr(member, data)
    return path


def altered(path, name, field, change):
    """Copy a saved model, setting its last `field`. A function changes that field's last array."""
    contents, holders = members(name), []
    manifest = json.loads(contents["model.json"], object_hook=lambda o: holders.append(o) or o)
    holder = [each for each in holders if field in each][-1]
    if callable(change):
        file = re.findall(r"arrays/\d+.npy", json.dumps(holder[field]))[-1]
        np.save(buffer := io.BytesIO(), change(np.load(io.BytesIO(contents[file]))))
        contents[file] = buffer.getvalue()
    else:
        holder[field] = change
    return packed(path, contents | {"model.json": json.dumps(manifest)})


@pytest.mark.parametrize("name", RECIPES)
def test_a_model_saved_earlier_still_predicts_the_same(name):
    expected = json.loads((SAVED / f"{name}.json").read_text(encoding="utf-8"))

    model = sentikit.load_model(SAVED / f"{name}.sentikit")

    labels = model.predict(expected["samples"], abstain=0)
    assert json.loads(json.dumps(labels)) == expected["labels"]
    assert_allclose(model.predict_proba(expected["samples"]), expected["probabilities"], atol=1e-6)


def test_the_saved_models_cover_every_model_and_every_kind_of_part():
    manifests = b"".join(members(name)["model.json"] for name in RECIPES).decode()

    assert set(KINDS) - set(re.findall('"part":"(.*?)"', manifests)) == NEED_AN_EXTRA
    assert {model.partition(":")[0] for _, model, _ in RECIPES.values()} == set(MODELS)


@pytest.mark.parametrize("name", RECIPES)
def test_the_round_trip_changes_no_prediction(name, sources, tmp_path):
    source, model, options = RECIPES[name]
    data, samples = sources[source]
    trained = sentikit.train(data, model, **options)

    trained.save(tmp_path / "model")
    loaded = sentikit.load_model(tmp_path / "model")

    assert_array_equal(loaded.predict_proba(samples), trained.predict_proba(samples))
    assert loaded.predict(data) == trained.predict(data)
    assert loaded.about == trained.about


def test_the_same_training_gives_the_same_bytes_of_json_and_arrays(reviews, tmp_path):
    for jobs in (1, 2):
        sentikit.train(reviews, "svm", jobs=jobs).save(tmp_path / str(jobs))

    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()
    with zipfile.ZipFile(tmp_path / "1") as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".npy"}


def test_a_save_that_fails_leaves_the_old_file_and_nothing_else(iris, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "model").write_bytes(b"old")
    monkeypatch.setattr(np, "save", full)

    with pytest.raises(InputError, match="No space left"):
        sentikit.train(iris, "gaussian-nb").save(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_model_that_holds_code_cannot_be_saved(iris, tmp_path):
    with pytest.raises(InputError, match="holds no code"):
        sentikit.train(iris, "gaussian-nb", features=StandardScaler()).save(tmp_path / "model")


@pytest.mark.parametrize("contents", [None, {"a.txt": ""}, {"model.json": '{"format": "layers"}'}])
def test_another_kind_of_file_is_not_a_model(contents, tmp_path):
    path = packed(tmp_path / "other", contents) if contents else SAVED / "make.py"

    with pytest.raises(InputError, match="is not a model"):
        sentikit.load_model(path)


@pytest.mark.parametrize("field", ["format_version", "tokeniser_version"])
def test_a_later_version_is_named_as_newer(field, tmp_path):
    with pytest.raises(InputError, match="written by a newer sentikit"):
        sentikit.load_model(altered(tmp_path / "model", "logistic", field, 99))


def test_a_file_that_is_cut_short_or_has_a_changed_byte_is_damaged(tmp_path):
    whole = (SAVED / "logistic.sentikit").read_bytes()
    flipped = whole[:2500] + bytes([whole[2500] ^ 1]) + whole[2501:]

    for data in (whole[:100], whole[:-30], flipped):
        (tmp_path / "model").write_bytes(data)
        with pytest.raises(InputError, match="is damaged"):
            sentikit.load_model(tmp_path / "model")


@pytest.mark.parametrize(
    ("name", "field", "change"),
    [
        ("logistic", "format_version", "1"),
        ("logistic", "temperature", -1),
        ("logistic", "labels", ["a", "b", "c"]),
        ("logistic", "tokens", "letters"),
        ("logistic", "words", {"part": "strings", "values": ["", 1]}),
        ("logistic", "scorer", {"part": "os.getcwd"}),
        ("logistic", "weights", lambda a: a[:, :-1]),
        ("logistic", "weights", lambda a: a * np.nan),
        ("logistic", "weights", lambda a: a.astype(object)),  # NumPy would unpickle it.
        ("logistic", "grams", lambda a: a + 1),
        ("logistic", "grams", lambda a: np.tile(a, 11)),  # Memory grows with the width.
        ("logistic", "idf", lambda a: a * 0),
        ("lexicon", "version", "2"),
        ("lexicon", "version", 99),
        ("bernoulli-nb", "steps", [{"part": "poly2", "n_features": 2}]),
        ("cluster-label", "names", lambda a: a + 3),
        ("gaussian-nb", "variances", lambda a: -a),
        ("logistic", "temperature", 1e-320),
        ("logistic", "share", 10**400),
        ("logistic", "idf", lambda a: a.astype(np.float16)),
        ("several-labels", "column", False),
        ("text-kernel", "support", lambda starts: -starts),
        ("kernel", "support", lambda a: a[..., None]),
    ],
)
def test_parts_that_do_not_fit_together_are_damage(name, field, change, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    with pytest.raises(InputError, match=r"^e is damaged"):  # A name that stands in most messages.
        sentikit.load_model(altered(Path("e"), name, field, change))


def test_a_selection_past_the_last_column_is_damage(tmp_path):
    contents = members("bernoulli-nb")
    [member] = json.loads(contents["model.json"])["predictor"]["members"]
    np.save(buffer := io.BytesIO(), np.arange(40) + 10_000)
    contents[member["features"]["steps"][0]["columns"]["file"]] = buffer.getvalue()

    with pytest.raises(InputError, match="its selection is not valid"):
        sentikit.load_model(packed(tmp_path / "model", contents))


def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_FREE_BYTES", 500_000)

    for manifest in (" " * 1_000_000, "[" * 200_000):
        with pytest.raises(InputError, match="past the limit"):
            sentikit.load_model(packed(tmp_path / "model", {"model.json": manifest}))


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="Pipes have no paths here")
def test_asking_whether_a_pipe_is_a_model_reads_none_of_it():
    out, into = os.pipe()
    os.write(into, b"text,label\n")
    os.close(into)

    with os.fdopen(out, "rb") as pipe:
        assert not looks_like_model(Path(f"/dev/fd/{out}"))
        assert pipe.read() == b"text,label\n"
