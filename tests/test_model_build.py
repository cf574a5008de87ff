"""Build the models in miniature, from made-up corpora in the real ones' layouts."""

import csv
import io
import os
import tarfile
import tempfile
from hashlib import sha256

import numpy as np
import pytest

import sentikit
from model_build import archives, english, examples, word_lists
from model_build.corpus_readers import NEG, NEUTRAL, POS

WORDS = {"negative": "grim", "neutral": "beige", "positive": "spiffing"}
ROAST = (
    "Quiet room but a rude porter . We left at six ."
    "####[['room', 'rooms', 'positive', 'Quiet'], ['porter', 'service', 'negative', 'rude']]"
)
MAMS = (
    "<sentences><sentence><text>Soggy chips at the bar.</text><aspectCategories>"
    '<aspectCategory polarity="negative"/><aspectCategory polarity="neutral"/>'
    "</aspectCategories></sentence></sentences>"
)


def modern(name):
    rows = [
        (f"{name} number {n} was {word}", f"{word} {n}", label)
        for label, word in WORDS.items()
        for n in range(4)
    ]
    csv.writer(table := io.StringIO()).writerows([("text", "title", "label"), *rows])
    return table.getvalue()


# By the pattern that a reader asks for: each file's name in place of any *, and its text.
CORPORA = {f"modern/{name}.csv": {"": modern(name)} for name in examples.MODERN} | {
    "goemotions/labels.txt": {"": "joy\nanger"},
    "goemotions/train.tsv": {"": "[NAME] is a treasure\t0\ta\nlove and hate\t0,1\tb"},
    "review_polarity/*/*.txt": {"pos": "a film to cherish", "neg": "a film to forget"},
    "sentences/sentence_polarity/rt-polarity.*": {"pos": "a witty script", "neg": "a limp plot"},
    "product-opinions/product_reviews_*/*.txt": {"1": "lens[+1], flash[-3]##it is so dim ."},
    "product-opinions/pros_cons/Integrated*.txt": {"Pros": "<Pros>very light.</Pros>"},
    "product-opinions/opinion_lexicon/positive-words.txt": {"": "; A comment\nlight"},
    "product-opinions/opinion_lexicon/negative-words.txt": {"": "dim"},
    "aspects/roast/*/train.txt": {"hotels": ROAST},
    "aspects/dmaste/*/*.txt": {"toy": "It 's a sturdy kite .####[([4], [3], 'POS')]####Toys"},
    "aspects/mams/train.xml": {"": MAMS},
    "lexicons/vader_lexicon.txt": {"": "woeful\t-2.0"},
    "lexicons/AFINN-en-165.txt": {"": "woeful\t-3"},
    "lexicons/AFINN-emoticon-8.txt": {"": ":)\t2"},
    "lexicons/emoji_utf8_lexicon.txt": {"": "👍\tthumbs up"},
}


def random_vectors(words):
    return np.random.default_rng(0).normal(size=(len(words), 32))


@pytest.fixture
def miniature(tmp_path, monkeypatch):
    """Put the made-up corpora, their checksums and random word vectors in place of the real."""
    table = tmp_path / "README.md"
    with table.open("w", encoding="utf-8") as rows:
        for pattern, texts in CORPORA.items():
            archive, _, within = pattern.partition("/")
            for name, text in texts.items():
                file = tmp_path / "source" / archive / within.replace("*", name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(text.encode())
            joined = "".join(texts[name] for name in sorted(texts))
            print(f"| `{pattern}` | `{sha256(joined.encode()).hexdigest()[:16]}` |", file=rows)
    (tmp_path / "corpora").mkdir()
    for folder in (tmp_path / "source").iterdir():
        with tarfile.open(tmp_path / "corpora" / f"{folder.name}.tar.gz", "w:gz") as packed:
            packed.add(folder, folder.name)
    monkeypatch.setenv("SENTIKIT_SHARED", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(archives, "TABLE", table)
    monkeypatch.setattr(word_lists, "vectors", random_vectors)
    monkeypatch.setattr(english, "LEFT_OUT", {"dynasent": ()})
    yield
    word_lists.ratings.cache_clear()
    word_lists.emoji_names.cache_clear()


def test_the_build_gives_a_model_that_learned_from_its_corpora(miniature, tmp_path, capsys):
    english.build(examples.examples(), tmp_path / "small.sentikit")

    model = sentikit.load_model(tmp_path / "small.sentikit")
    texts = ["grim", "beige", "spiffing", "#wasspiffing"]
    assert model.predict(texts) == ["neg", "neutral", "pos", "pos"]
    assert "| dynasent | 100.0 | 100.0 |" in capsys.readouterr().out
    left_out = [f"dynasent number {n} was {word}" for n in range(4) for word in WORDS.values()]
    assert model._fingerprints.match(left_out).all()
    without = sentikit.load_model(english.file_without("dynasent"))
    assert not without._fingerprints.match(left_out).any()


@pytest.mark.parametrize(
    ("corpus", "expected"),
    [
        ("roast", [("Quiet room", POS), ("but a rude porter.", NEG), ("We left at six.", NEUTRAL)]),
        ("dmaste", [("It's a sturdy kite.", POS)]),
        ("opinions", [("room Quiet", POS), ("porter rude", NEG), ("kite sturdy", POS)]),
        ("mams", [("Soggy chips at the bar.", NEG)]),
        ("goemotions", [(" is a treasure", POS)]),
        ("product-sentences", [("it is so dim .", NEG)]),
    ],
)
def test_a_corpus_is_prepared_as_the_table_says(miniature, corpus, expected):
    assert list(examples.sources()[corpus]) == expected


@pytest.mark.skipif(not os.environ.get("SENTIKIT_ENCODER"), reason="needs SENTIKIT_ENCODER=1")
def test_a_saved_adapter_scores_as_the_network_that_was_tuned(miniature, tmp_path, monkeypatch):
    from model_build import mixture, multilingual, tuning

    tuned, member = [], tuning.Tuned.member
    monkeypatch.setattr(tuning.Tuned, "member", lambda self: tuned.append(self) or member(self))
    monkeypatch.setattr(tuning, "BATCH", 6)
    monkeypatch.setattr(tuning, "LEARNING_RATE", 2e-3)
    data = examples.examples()
    training = mixture.sample(data, dict.fromkeys(["restaurants", "dynasent", "clothing"], 24))

    multilingual.build(training, data.only({"vader-tweets"}), tmp_path / "small.sentikit")

    model, texts = sentikit.load_model(tmp_path / "small.sentikit"), training.texts[::8][:3]
    scores = tuned[0](tuned[0].tokens(texts)).detach() / model._pipeline.temperature
    assert model.predict(texts) == ["neg", "neutral", "pos"]
    assert model.predict_proba(texts) == pytest.approx(scores.softmax(dim=1).numpy(), abs=0.02)
    assert model.has_seen(texts).all()


def test_a_changed_corpus_stops_the_build(miniature):
    [file] = archives.files("modern/dynasent.csv")
    file.write_text("text,label\ngrim,positive\n")

    with pytest.raises(SystemExit, match=r"checksum of modern/dynasent\.csv"):
        examples.examples()
