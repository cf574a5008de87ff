"""Rebuild the built-in models. In benchmarks/: python -m english.build [--keep FOLDER]

Each is fitted once without each corpus, for its table and its temperature, and then on them all.
"""

import argparse
from pathlib import Path

import numpy as np
from english.held_out import LEFT_OUT, print_table, temperature
from english.ngrams import fit_ngrams
from english.sources import LABELS, NEG, POS, examples
from english.vocabulary import count

import sentikit
from corpora import corpus
from sentikit._columns import Column
from sentikit.features.corpus import Corpus
from sentikit.model.loading import built_in_file
from sentikit.model.provenance import text_fingerprints
from sentikit.training.pipeline import Member, Pipeline

CREDIT = (
    "public reviews, tweets, comments and word lists, and model-written phrases; "
    "sentikit's LICENSE credits each"
)
SETTINGS = {"ngrams": [1, 2], "weight": "tfidf", "negation": True}


def scores(members: tuple[Member, ...], texts: list[str]) -> np.ndarray:
    return Pipeline(members).scores(Corpus(texts).everything())


def as_model(members: tuple[Member, ...], T: float, texts: list[str]) -> sentikit.Model:
    trained_on = {"name": CREDIT, "instances": len(texts)}
    return sentikit.Model(
        labels=LABELS,
        columns=(Column("text", "text"),),
        about={"model": "logistic", "settings": SETTINGS, "trained_on": trained_on},
        _pipeline=Pipeline(members, temperature=T),
        _fingerprints=text_fingerprints(texts, kept=8192),
    )


def main(keep: Path | None) -> None:
    data = examples()
    counts = count(data)
    final = (fit_ngrams(data, counts, data.weights()),)
    as_model(final, 1.15, data.texts).save(built_in_file("english"))
    imdb = corpus("IMDB")
    S = scores(final, imdb.samples)
    print(
        "IMDB train",
        np.mean((S[:, POS] > S[:, NEG]) == (np.array(imdb.labels) == "pos")),
        np.bincount(S.argmax(1)),
        final[0].features.encoder.width,
        flush=True,
    )
    results = {}
    for name, twins in LEFT_OUT.items():
        weights = data.weights((name, *twins))
        members = (fit_ngrams(data, counts, weights),)
        rows = np.flatnonzero(data.corpora == name)
        results[name] = scores(members, [data.texts[r] for r in rows]), data.labels[rows]
        as_model(members, 1.15, [data.texts[r] for r in np.flatnonzero(weights)]).save(
            keep / f"english-without-{name}.sentikit"
        )
    T = temperature(results)
    print(T)
    print_table(results, T)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="also save the models that left a corpus out")
    main(parser.parse_args().keep)
