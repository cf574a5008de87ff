"""Rebuild the built-in models. In benchmarks/: python -m english.build [--keep FOLDER]

Each is fitted once without each corpus, for its table and its temperature, and then on them all.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from english.head import fit_head, sample
from english.held_out import LEFT_OUT, print_table, temperature
from english.ngrams import fit_ngrams
from english.sources import LABELS, NEG, POS, examples
from english.vectors import ENCODER, vectors
from english.vocabulary import count

import corpora
import sentikit
from sentikit._columns import Column
from sentikit.features.corpus import Corpus
from sentikit.model.loading import built_in_file
from sentikit.model.provenance import text_fingerprints
from sentikit.training.pipeline import Member, Pipeline

CREDIT = "public reviews, tweets and word lists, credited in LICENSE, and model-written phrases"
NGRAMS = {"ngrams": [1, 2], "weight": "tfidf", "negation": True}
SETTINGS = {"english": NGRAMS, "english-large": NGRAMS | {"encoder": ENCODER.name}}
HEAD_SHARE = 0.7
# On corpora that they left out, both models answer neutral a little too often.
NEUTRAL_SHIFT = np.array([0, -0.1, 0], np.float32)


def main(keep: Path | None) -> None:
    data, encoded = examples(), sample()
    counts = count(data)

    def fit(left_out: tuple[str, ...]) -> dict[str, tuple[Member, ...]]:
        ngrams = shifted(fit_ngrams(data, counts, data.weights(left_out)))
        head = shifted(fit_head(encoded, encoded.weights(left_out)))
        blend = replace(ngrams, share=1 - HEAD_SHARE), replace(head, share=HEAD_SHARE)
        return {"english": (ngrams,), "english-large": blend}

    final = fit(())
    print(f"english on IMDB's training part: {imdb_accuracy(final['english']):.2%}", flush=True)
    without = {corpus: fit((corpus, *twins)) for corpus, twins in LEFT_OUT.items()}
    for name, tested in (("english", data), ("english-large", encoded)):
        results = {}
        for corpus, fitted in without.items():
            part = tested.only({corpus})
            results[corpus] = scores(fitted[name], part.texts), part.labels
        T = temperature(results)
        print(f"\n{name}, with temperature {T:.2f}")
        print_table(results, T)
        save(name, final[name], T, data.texts, built_in_file(name))
        for corpus, twins in LEFT_OUT.items() if keep else ():
            texts = data.only(set(data.corpora) - {corpus, *twins}).texts
            save(name, without[corpus][name], T, texts, keep / f"{name}-without-{corpus}.sentikit")


def imdb_accuracy(members: tuple[Member, ...]) -> float:
    """Check long reviews, on texts that are never learned from."""
    imdb = corpora.corpus("IMDB")
    found = scores(members, imdb.samples)
    return np.mean((found[:, POS] > found[:, NEG]) == (np.array(imdb.labels) == "pos"))


def shifted(member: Member) -> Member:
    return replace(member, scorer=replace(member.scorer, bias=member.scorer.bias + NEUTRAL_SHIFT))


def scores(members: tuple[Member, ...], texts: list[str]) -> np.ndarray:
    """Score `texts` as a pipeline would, but with the vectors that were kept."""
    rows, total = Corpus(texts).everything(), 0
    for member in members:
        X = (
            vectors(texts)
            if member.features.encoder is ENCODER
            else member.features.transform(rows)
        )
        total += member.share * member.scorer.scores(X)
    return total


def save(name: str, members: tuple[Member, ...], T: float, texts: list[str], file: Path) -> None:
    trained_on = {"name": CREDIT, "instances": len(texts)}
    sentikit.Model(
        labels=LABELS,
        columns=(Column("text", "text"),),
        about={"model": "logistic", "settings": SETTINGS[name], "trained_on": trained_on},
        _pipeline=Pipeline(members, temperature=T),
        _fingerprints=text_fingerprints(texts),
    ).save(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="also save the models that left a corpus out")
    main(parser.parse_args().keep)
