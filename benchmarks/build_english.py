"""Rebuild the built-in English model, from CC BY corpora alone. See docs/english-model.md."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import sentikit
from corpora import corpus, unpacked
from sentikit.model.model import BUILT_IN

RECIPE = (
    "nbsvm:normalise=true,beta=0.5,C=0.5,tol=0.01,class_weight=balanced,"
    "ngrams=1-2,negation=true,min_df=2"
)
CREDIT = (
    "polarity and sentence polarity (Pang and Lee 2004, 2005); product reviews, pros and cons, and "
    "the opinion lexicon (Bing Liu and co-authors); all CC BY 4.0"
)
OPPOSITE = {"pos": "neg", "neg": "pos"}


def lines(path: Path) -> list[str]:
    stripped = (line.strip() for line in path.read_text("utf-8", "replace").split("\n"))
    return [line for line in stripped if line and not line.startswith(";")]


def examples() -> Iterator[tuple[str, str]]:
    for name in ("Polarity v2", "Sentence polarity"):
        data = corpus(name)
        yield from zip(data.samples, data.labels, strict=True)

    folder = unpacked("product-opinions") / "product-opinions"
    for path in sorted(folder.glob("product_reviews_*/*.txt")):
        for line in lines(path) if path.name != "README.txt" else ():
            marks, _, sentence = line.partition("##")
            if opinion := sum(map(int, re.findall(r"\[([+-]\d)\]", marks))):
                yield sentence, "pos" if opinion > 0 else "neg"

    for side, label in (("Pros", "pos"), ("Cons", "neg")):
        # A quarter of them: all 46,000 would drown the prose, and cost accuracy on it.
        for line in lines(folder / "pros_cons" / f"Integrated{side}.txt")[::4]:
            yield re.sub(f"</?{side}>", "", line), label

    for label, side in (("pos", "positive"), ("neg", "negative")):
        for word in lines(folder / "opinion_lexicon" / f"{side}-words.txt"):
            yield from [(word, label)] * 2  # Twice, so that min_df keeps it.
            yield f"not {word}", OPPOSITE[label]


def main() -> None:
    texts, labels = map(list, zip(*examples(), strict=True))
    contents = sentikit.train(replace(sentikit.load(texts, labels), name=CREDIT), RECIPE)._contents
    (member,) = contents.pipeline.members
    halved = {
        name: getattr(member.scorer, name).astype(np.float32) for name in ("weights", "ratios")
    }
    member = replace(member, scorer=replace(member.scorer, **halved))
    pipeline = replace(contents.pipeline, members=(member,))
    about = {**contents.about, "held_out": None}  # The repeated lexicon words would flatter it.
    sentikit.Model(replace(contents, pipeline=pipeline, about=about)).save(BUILT_IN)
    print(f"Wrote {BUILT_IN.name}: {BUILT_IN.stat().st_size:,} bytes, from {len(texts):,} texts.")


if __name__ == "__main__":
    main()
