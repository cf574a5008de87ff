"""--encoder. Tests of the real model need the extra, and SENTIKIT_ENCODER=1."""

import json
import os
import shutil
import socket
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import sentikit
from sentikit._support import progress
from sentikit.classifiers.scorers import Linear
from sentikit.cli.commands import app
from sentikit.errors import InputError
from sentikit.features import checkpoint, network
from sentikit.features.chain import Features
from sentikit.features.checkpoint import Checkpoint
from sentikit.features.corpus import Corpus
from sentikit.features.network import Adapter
from sentikit.features.pretrained import Pretrained
from sentikit.model.pipeline import Member, Pipeline

E5 = "intfloat/e5-small-v2"
THINGS = ["food", "film", "phone", "room", "book", "staff"]
TEXTS = [f"The {thing} was {word}." for thing in THINGS for word in ("awful", "lovely")]
LABELS = ["neg", "pos"] * len(THINGS)


@pytest.fixture(scope="module")
def e5():
    if find_spec("sentence_transformers") is None:
        pytest.skip("the extra sentikit[encoder] is not installed")
    if not os.environ.get("SENTIKIT_ENCODER"):
        pytest.skip(f"set SENTIKIT_ENCODER=1 to test with {E5}, which may be downloaded")
    return Checkpoint.find(E5)


@pytest.fixture
def encoded(e5, monkeypatch):
    """How often each text has gone through the real model."""
    counts, encode = Counter(), network.Network._encode

    def counting(self, texts, jobs):
        counts.update(text.removeprefix("query: ") for text in texts)
        return encode(self, texts, jobs)

    monkeypatch.setattr(network.Network, "_encode", counting)
    return counts


@pytest.fixture
def folder(e5, tmp_path):
    """A user's own copy of the model."""
    return shutil.copytree(e5.folder(), tmp_path / "my-e5-small", copy_function=link_weights)


def link_weights(source, target):
    (os.symlink if source.endswith(".safetensors") else shutil.copy)(source, target)


def save_with(path, name=E5, revision="0" * 40):
    """Write a model file that names an encoder, without running one."""
    member = Member(
        Features(Pretrained(name, revision, "", np.zeros(3))), Linear(np.ones((1, 3)), np.zeros(1))
    )
    model = sentikit.train(TEXTS, "logistic", labels=LABELS)
    replace(model, _pipeline=Pipeline((member,), temperature=1.0)).save(path)
    return path


def test_without_the_extra_a_model_opens_and_then_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda name: None)
    model = sentikit.load_model(save_with(tmp_path / "a.sentikit"))

    for use in (lambda: model.predict(["fine"]), lambda: sentikit.train("sample", encoder=E5)):
        with pytest.raises(InputError, match=r"(?s)sentikit\[encoder\].*install \"sentence-tr"):
            use()


@pytest.mark.parametrize(("name", "revision"), [(E5, "main"), ("../up/there", "0" * 40), (3, 4)])
def test_a_file_must_name_one_version_of_its_encoder(name, revision, tmp_path):
    with pytest.raises(InputError, match="damaged"):
        sentikit.load_model(save_with(tmp_path / "a.sentikit", name, revision))


def test_pickled_weights_are_not_opened(tmp_path):
    (tmp_path / "2_Dense").mkdir()
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "2_Dense" / "pytorch_model.bin").touch()

    with pytest.raises(InputError, match="Pickled weights"):
        network._load(tmp_path, "mine")


def test_nothing_else_imports_pytorch():
    code = (
        "import sys, sentikit; sentikit.train(['bad', 'good'], labels=['neg', 'pos'], "
        "start_from='english'); print({'torch', 'transformers'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_vectors_are_those_of_sentence_transformers_with_the_prefix(e5):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(str(e5.folder())).encode([f"query: {text}" for text in TEXTS[:3]])

    ours = Pretrained.named(E5).encode(Corpus([*TEXTS[:3], " "]).everything())

    assert ours == pytest.approx(np.vstack([theirs, np.zeros(384)]), abs=1e-5)


def test_each_text_is_encoded_once_for_all_folds_and_models(encoded):
    models = ["multinomial-nb", "logistic", "svm", "svm:start_from=english-large"]

    result = sentikit.evaluate(TEXTS * 2, models, labels=LABELS * 2, encoder=E5, folds=3, jobs=2)

    assert encoded == Counter(TEXTS * 2)  # With english-large's adapter, and without.
    encoders = [result[id]["settings"]["encoder"] for id in models[:3]]
    assert encoders == [None, E5, E5]


def test_texts_whose_labels_are_hidden_are_not_encoded(encoded):
    sentikit.train(TEXTS, "logistic", labels=LABELS, labelled=4, encoder=E5)

    assert encoded.total() == 4


@pytest.mark.parametrize("name", ["logistic", "svm", "auto"])
def test_a_saved_model_understands_new_words_with_no_network(name, e5, tmp_path, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", None)
    sentikit.train(TEXTS, name, labels=LABELS, encoder=E5).save(tmp_path / "a.sentikit")

    model = sentikit.load_model(tmp_path / "a.sentikit")
    answers = model.answer(["Terrible service \ud83d", "A wonderful hotel", ""], explain=True)

    assert answers.labels[:2] == ["neg", "pos"]
    assert answers.no_known_terms == [False, False, True]
    assert dict(answers.explanations[1].terms)["(the text as a whole)"] > 0
    assert model.about["encoder"] == {"name": E5, "revision": e5.revision}


@pytest.mark.parametrize(("name", "rounding"), [("pretrained", 1e-4), ("cascade", 1e-2)])
def test_a_model_saved_earlier_still_predicts_the_same(name, rounding, e5):
    saved = Path(__file__).parents[1] / "model" / "saved" / f"{name}.sentikit"
    expected = json.loads(saved.with_suffix(".json").read_text(encoding="utf-8"))

    found = sentikit.load_model(saved).predict_proba(expected["samples"])

    assert found == pytest.approx(np.array(expected["probabilities"]), abs=rounding)


def test_starting_from_english_with_its_encoder_uses_english_large(encoded):
    model = sentikit.train(TEXTS, labels=LABELS, start_from="english", encoder=E5)

    assert "english-large (corrected)" in str(model.about["chosen"])
    assert set(encoded) == set(TEXTS)
    assert model.predict_proba([""]).tolist() == [[0.5, 0.5]]


def test_the_user_hears_of_long_texts_and_of_models_that_keep_their_terms(
    e5, tmp_path, monkeypatch
):
    monkeypatch.setattr(progress, "_on", False)  # The command switches it on; this puts it back.
    rows = zip([*TEXTS[:5], "so good " * 300], LABELS, strict=False)
    (data := tmp_path / "a.csv").write_text("text,label\n" + "\n".join(map(",".join, rows)))

    result = CliRunner().invoke(app, ["evaluate", str(data), "--encoder", E5, "--folds", "2"])

    assert result.exit_code == 0
    assert result.stderr.count("longer than the 512 tokens") == 1
    assert result.stderr.count("-nb learns from terms") == 2


@pytest.mark.parametrize(
    "name", ["model.safetensors", "1_Pooling/config.json", "config.json", "vocab.txt"]
)
def test_a_folder_serves_until_a_file_that_affects_its_vectors_changes(name, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda name: True)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / name).write_text("before")
    found = Checkpoint.find(str(tmp_path))

    (tmp_path / "README.md").write_text("Notes change no vector.")
    assert found.is_valid()
    assert found.folder() == tmp_path.resolve()

    (tmp_path / name).write_text("after")
    with pytest.raises(InputError, match="missing or has changed"):
        found.folder()


def test_format_2_s_digest_of_the_weights_still_finds_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda name: True)
    (tmp_path / "model.safetensors").write_bytes(b"weights")
    (tmp_path / "config.json").write_text("{}")
    saved = Checkpoint(str(tmp_path), f"sha256:{sha256(sha256(b'weights').digest()).hexdigest()}")

    assert saved.is_valid()
    assert saved.folder() == tmp_path


def test_a_folder_s_default_prompt_is_not_doubled(folder):
    prompts = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    rows = Corpus(TEXTS[:2]).everything()

    ours = Pretrained.named(str(folder)).encode(rows)

    assert ours == pytest.approx(Pretrained.named(E5).encode(rows), abs=1e-5)


def test_an_adapter_gives_the_vectors_of_a_model_with_its_update_alongside(e5):
    import torch
    from sentence_transformers import SentenceTransformer

    up, down = np.random.default_rng(0).normal(0, 0.1, (2, 384, 2)).astype(np.float32)
    theirs, layer = SentenceTransformer(str(e5.folder())), "encoder.layer.11.attention.self.value"
    theirs.transformers_model.get_submodule(layer).register_forward_hook(
        lambda _, given, output: output + given[0] @ torch.tensor(down) @ torch.tensor(up).T
    )
    plain = Pretrained.named(E5)
    adapted = replace(plain, adapter=Adapter([f"{layer}.weight"], (up,), (down.T,), window=4))
    rows = Corpus(["@ann good  food www.example.org", "one two three four five six"]).everything()

    short, *halves = theirs.encode(
        ["query: good food", "query: one two three", "query: four five six"]
    )
    expected = np.array([short, np.mean(halves, axis=0)])

    assert adapted.encode(rows) == pytest.approx(expected, abs=4e-3)  # It may use bfloat16.
    assert plain.encode(rows.take([0])) != pytest.approx(expected[:1], abs=1e-2)
    misfit = replace(plain, adapter=Adapter(["missing"], (up,), (down.T,), window=4))
    with pytest.raises(InputError, match="does not fit"):
        misfit.encode(rows)


def test_a_folder_s_own_code_is_not_run(folder):
    (folder / "mine.py").write_text(f"open({str(folder / 'ran')!r}, 'w')\nclass Mine: pass\n")
    modules = json.loads((folder / "modules.json").read_text())
    modules[-1]["type"] = "mine.Mine"
    (folder / "modules.json").write_text(json.dumps(modules))

    with pytest.raises(InputError, match="no code of its own"):
        Pretrained.named(str(folder))
    assert not (folder / "ran").exists()


def test_a_download_is_announced_even_in_python(e5, monkeypatch, caplog):
    def unavailable(name, **options):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.snapshot_download", unavailable)

    with pytest.raises(InputError, match="Could not download"):
        Checkpoint.find("someone/something")
    assert "Downloading the encoder someone/something" in caplog.text
