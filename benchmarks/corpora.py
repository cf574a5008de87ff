"""The benchmark corpora, from the folder that SENTIKIT_SHARED names."""

from pathlib import Path

import sentikit
from model_build.archives import scratch as scratch
from model_build.archives import shared as shared
from model_build.archives import unpacked

SIX = ("Polarity v2", "IMDB", "Sentence polarity", "Subjectivity", "CR", "MPQA")


def imdb_folder() -> Path:
    return unpacked("aclImdb") / "aclImdb"


def polarity_folder() -> Path:
    return unpacked("review_polarity") / "txt_sentoken"


def lines(path: Path) -> list[str]:
    """These files mix encodings; Latin-1 reads every byte."""
    return path.read_bytes().decode("latin-1").removesuffix("\n").split("\n")


def corpus(name: str) -> sentikit.Dataset:
    """Return one of Wang and Manning's six corpora."""
    if name in ("Polarity v2", "IMDB"):
        return sentikit.load(imdb_folder() if name == "IMDB" else polarity_folder())
    folder = unpacked("sentences") / "sentences"
    if name in ("CR", "MPQA"):
        rows = lines(folder / ("cr/custrev.all" if name == "CR" else "mpqa/mpqa.all"))
        return sentikit.load([row[2:] for row in rows], [row[0] for row in rows])
    files = {
        "Sentence polarity": {
            "neg": "sentence_polarity/rt-polarity.neg",
            "pos": "sentence_polarity/rt-polarity.pos",
        },
        "Subjectivity": {
            "objective": "subjectivity/plot.tok.gt9.5000",
            "subjective": "subjectivity/quote.tok.gt9.5000",
        },
    }[name]
    pairs = [(text, label) for label, file in files.items() for text in lines(folder / file)]
    return sentikit.load([text for text, _ in pairs], [label for _, label in pairs])


def split_of(name: str) -> str:
    """Polarity has published folds. IMDB has its own test part, so its split is not used."""
    return "published" if name == "Polarity v2" else "stratified"
