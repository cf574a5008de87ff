"""The data that tests share. The large and third-party corpora are not in the repository."""

import os
import signal
import tarfile
from pathlib import Path

import numpy as np
import pytest

import sentikit

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """Keep the records of what the tests write out of the user's own folder."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def in_small_pieces(monkeypatch):
    """Cut texts into shares, pieces and chunks of about this many characters."""

    def cut(characters):
        monkeypatch.setattr("sentikit.text.tokeniser._SHARE_CHARACTERS", 3 * characters)
        monkeypatch.setattr("sentikit.text.tokeniser._PIECE_CHARACTERS", characters)
        monkeypatch.setattr("sentikit.text.tokens._CHUNK_TOKENS", characters // 3)

    return cut


@pytest.fixture(scope="session")
def shared():
    """The folder that holds corpora/, wild/ and inputs/."""
    folder = os.environ.get("SENTIKIT_SHARED")
    if not folder:
        pytest.skip("SENTIKIT_SHARED does not name the folder of real corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def polarity_folder(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("polarity")
    with tarfile.open(shared / "corpora" / "review_polarity.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "txt_sentoken"


@pytest.fixture(scope="session")
def polarity(polarity_folder):
    return sentikit.load(polarity_folder)


@pytest.fixture(scope="session")
def jit():
    """Skip a test that would take minutes with the loops run as plain Python."""
    if os.environ.get("NUMBA_DISABLE_JIT") == "1":
        pytest.skip("too slow without compiled loops")


@pytest.fixture(scope="session")
def reviews():
    """Sixty of the sample reviews, half of them positive."""
    data = sentikit.load("sample")
    labels = np.array(data.labels)
    rows = np.sort([np.flatnonzero(labels == label)[:30] for label in ("neg", "pos")], axis=None)
    return sentikit.load([data.samples[row] for row in rows], labels[rows])


@pytest.fixture(scope="session")
def iris():
    return sentikit.load("iris")


@pytest.fixture(scope="session")
def tagged():
    """Made-up texts with several labels: each label's own word, among words that mean nothing."""
    rng = np.random.default_rng(0)
    shares = {"joy": 0.5, "anger": 0.4, "fear": 0.12}
    labels = [[label for label in shares if rng.random() < shares[label]] for _ in range(90)]
    labels = [own for own in labels if own]
    texts = [" ".join([*own, *rng.choice(list("abcdefgh"), 3)]) for own in labels]
    return sentikit.load(texts, labels)


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A made-up table with a text, a number with gaps and a category. Price gives the label."""
    rng = np.random.default_rng(0)
    rows = ["text,price,colour,label"]
    for row in range(40):
        text = " ".join(rng.choice(["the", "box", "came", "late", "today", "again"], 6))
        price = "" if row == 7 else round(10 + 20 * (row % 2) + rng.random(), 2)
        rows.append(f"{text},{price},{rng.choice(['red', 'blue'])},{('cheap', 'dear')[row % 2]}")
    path = tmp_path_factory.mktemp("shop") / "shop.csv"
    path.write_text("\n".join(rows), encoding="utf-8")
    return sentikit.load(path, text_column="text", feature_columns=["price", "colour"])
