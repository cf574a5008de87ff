"""Measure accuracy against published figures: python benchmarks/accuracy.py [PART]..."""

import sys
import time
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import sentikit
from corpora import SIX, corpus, shared, split_of, unpacked

# Wang and Manning (2012), tables 2 and 3, in the order of SIX.
PAPER = {
    "multinomial-nb": (83.45, 83.55, 77.94, 92.58, 79.76, 85.29),
    "multinomial-nb:ngrams=1-2": (85.85, 86.59, 79.03, 93.56, 79.97, 86.27),
    "svm:C=0.1,ngrams=1-2": (87.40, 89.16, 77.72, 91.74, 80.85, 86.72),
    "nbsvm:ngrams=1-2": (89.45, 91.22, 79.38, 93.18, 81.75, 86.32),
}
SIGNIFICANT_GAP = (1.5, 0.4, 0.8, 0.8, 1.3, 0.8)


def accuracies(name: str, models: list[str]) -> list[float]:
    result = sentikit.evaluate(corpus(name), models, split=split_of(name))
    return [100 * result[model]["accuracy"] for model in models]


def paper() -> None:
    """The paper's 24 cells. A * marks one outside the gap that the paper calls significant."""
    for place, name in enumerate(SIX):
        cells = []
        for ours, theirs in zip(accuracies(name, list(PAPER)), PAPER.values(), strict=True):
            gap = ours - theirs[place]
            cells.append(f"{ours:.2f} ({gap:+.2f}){'*' * (abs(gap) > SIGNIFICANT_GAP[place])}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    data = corpus("MPQA")  # Most of its texts are a word or two, with hardly a bigram.
    marked = replace(data, samples=[f"START {text} END" for text in data.samples])
    result = sentikit.evaluate(marked, list(PAPER))
    print("| MPQA, ends marked |", *(f"{100 * result[m]['accuracy']:.2f} |" for m in PAPER))
    data = corpus("IMDB")
    result = sentikit.evaluate(data, list(PAPER), tokens="whitespace")
    print("| IMDB, cut at spaces |", *(f"{100 * result[m]['accuracy']:.2f} |" for m in PAPER))


def auto() -> None:
    """`auto` on the six corpora, beside the paper's NBSVM."""
    found = []
    for name, published in zip(SIX, PAPER["nbsvm:ngrams=1-2"], strict=True):
        found.append(accuracies(name, ["auto"])[0])
        print(f"| {name} | {found[-1]:.2f} | {published:.2f} |", flush=True)
    print(f"| Mean | {np.mean(found):.2f} | {np.mean(PAPER['nbsvm:ngrams=1-2']):.2f} |")


def calibration() -> None:
    """Train on IMDB; measure expected calibration error on its test part, in 15 equal bins."""
    data = corpus("IMDB")
    start = time.perf_counter()
    model = sentikit.train(data)
    seconds = time.perf_counter() - start
    P = model.predict_proba(data.test.samples)
    right = np.array(model.labels)[P.argmax(axis=1)] == data.test.labels
    bins = np.minimum((P.max(axis=1) * 15).astype(int), 14)
    error = abs(np.bincount(bins, right - P.max(axis=1))).sum() / len(right)
    print(f"IMDB: trained in {seconds:.0f} s; accuracy {right.mean():.2%}; ECE {error:.4f}")


def built_in() -> None:
    """The built-in model, VADER and TextBlob, on data that none of them was trained on."""
    from textblob import TextBlob
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader, model = SentimentIntensityAnalyzer(), sentikit.load_model()
    files = [shared() / "wild" / f"{name}_labelled.txt" for name in ("imdb", "amazon_cells")]
    sets = [sentikit.load(file, relabel={0: "neg", 1: "pos"}) for file in files]
    for name, data in zip(
        ["IMDB", *(f.name for f in files)], [corpus("IMDB").test, *sets], strict=True
    ):
        positive = np.array(data.labels) == "pos"
        P = model.predict_proba(data.samples)[:, 1]
        answers = (
            P > 0.5,
            np.array([vader.polarity_scores(text)["compound"] for text in data.samples]) > 0,
            np.array([TextBlob(text).sentiment.polarity for text in data.samples]) > 0,
        )
        cells = [f"{100 * (said == positive).mean():.1f}" for said in answers]
        confidence = 100 * np.maximum(P, 1 - P).mean()
        print(f"| {name} | {' | '.join(cells)} | mean confidence {confidence:.1f} |", flush=True)


def languages() -> None:
    """`auto` against tf-idf with LinearSVC, each given the tokens that suit the script."""
    for file, analyser in (("tr_semicolon_bom.csv", "word"), ("waimai_10k.csv", "char")):
        peer = make_pipeline(TfidfVectorizer(analyzer=analyser, ngram_range=(1, 2)), LinearSVC())
        result = sentikit.evaluate(shared() / "wild" / file, {"auto": "auto", "peer": peer})
        print(file, *(f"{id} {result[id]['accuracy']:.2%}" for id in ("auto", "peer")), flush=True)


def few_labels() -> None:
    """100 labels on IMDB, over ten seeds."""
    models, data = ["multinomial-nb", "em-nb"], corpus("IMDB")
    spare = data.unlabelled.read()
    data = replace(data, unlabelled=replace(data.unlabelled, read=lambda: spare))
    runs = [sentikit.evaluate(data, models, labelled=100, min_df=5, seed=s) for s in range(10)]
    for model in models:
        found = [100 * run[model]["accuracy"] for run in runs]
        print(f"{model}: mean {np.mean(found):.1f}, from {min(found):.1f} to {max(found):.1f}")


def many_labels() -> None:
    """GoEmotions, on its own split."""
    folder = unpacked("goemotions") / "goemotions"
    result = sentikit.evaluate(
        folder / "train.tsv", "svm", test=folder / "test.tsv", text_column=1, label_column=2,
        label_separator=",", weight="tfidf", ngrams="1-2", min_df=2,
    )["svm"]  # fmt: skip
    print(f"micro-F1 {result['micro']['f1']:.3f}, macro-F1 {result['macro']['f1']:.3f}")


PARTS = {
    f.__name__: f for f in (paper, auto, calibration, built_in, languages, few_labels, many_labels)
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}: {PARTS[part].__doc__}", flush=True)
        PARTS[part]()
