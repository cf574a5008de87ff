"""Measure accuracy against published figures: python benchmarks/accuracy.py [PART]..."""

import random
import sys
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import sentikit
from corpora import SIX, corpus, imdb_folder, shared, split_of, unpacked

# Wang and Manning (2012), tables 2 and 3, in the order of SIX.
PAPER = {
    "multinomial-nb": (83.45, 83.55, 77.94, 92.58, 79.76, 85.29),
    "multinomial-nb:ngrams=1-2": (85.85, 86.59, 79.03, 93.56, 79.97, 86.27),
    "svm:C=0.1,ngrams=1-2": (87.40, 89.16, 77.72, 91.74, 80.85, 86.72),
    "nbsvm:ngrams=1-2": (89.45, 91.22, 79.38, 93.18, 81.75, 86.32),
}
SIGNIFICANT_GAP = (1.5, 0.4, 0.8, 0.8, 1.3, 0.8)
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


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


def ready_made() -> dict[str, Callable[[list[str]], list[bool]]]:
    """Return the models that need no training, each as a test of which texts are positive."""
    from textblob import TextBlob
    from transformers import pipeline
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    vader, tuned = SentimentIntensityAnalyzer(), pipeline(model=DISTILBERT, device="cpu")

    def ours(name: str) -> Callable[[list[str]], list[bool]]:
        model = sentikit.load_model(name, neutral=False)
        return lambda texts: [label == "pos" for label in model.answer(texts, jobs=1).labels]

    def distilbert(texts: list[str]) -> list[bool]:
        ordered = sorted(set(texts), key=len)  # So that a batch needs little padding.
        said = dict(zip(ordered, tuned(ordered, batch_size=8, truncation=True), strict=True))
        return [said[text]["label"] == "POSITIVE" for text in texts]

    return {
        "VADER": lambda texts: [vader.polarity_scores(text)["compound"] > 0 for text in texts],
        "TextBlob": lambda texts: [TextBlob(text).sentiment.polarity > 0 for text in texts],
        "english": ours("english"),
        "english-large": ours("english-large"),
        "DistilBERT": distilbert,
    }


def unseen() -> dict[str, list[tuple[str, bool]]]:
    """Return texts that none of those models was trained on, and whether each is positive."""
    sets = {}
    for name, file, separator in (
        ("phones", "amazon_cells_labelled.txt", "\t"),
        ("restaurants", "restaurant_unquoted_commas.csv", ","),
        ("films", "imdb_labelled.txt", "\t"),
    ):
        text = (shared() / "wild" / file).read_bytes().decode(errors="replace")
        rows = (line.strip().strip('"').rpartition(separator) for line in text.split("\n"))
        sets[name] = [(text, label == "1") for text, _, label in rows if label in ("0", "1")]
    files = random.Random(0).sample(sorted(imdb_folder().glob("test/*/*.txt")), 500)
    return sets | {"IMDB": [(file.read_text("utf-8"), file.parent.name == "pos") for file in files]}


def built_in() -> None:
    """The built-in models and their rivals, on data that none of them was trained on."""
    sets = unseen()
    print("| Model |", *(f"{name} ({len(rows):,}) |" for name, rows in sets.items()))
    for name, positive in ready_made().items():
        columns = (zip(*rows, strict=True) for rows in sets.values())
        found = [np.equal(positive(list(texts)), truth).mean() for texts, truth in columns]
        print(f"| {name} |", *(f"{100 * share:.1f} |" for share in found), flush=True)
    test = corpus("IMDB").test
    right = np.array(sentikit.load_model(neutral=False).predict(test.samples)) == test.labels
    print(f"english on all of IMDB's test part: {right.mean():.2%}")


def exports() -> None:
    """`english` with no options on whole exports. A row with no label counts as wrong."""
    folder = unpacked("customers") / "customers"
    stars = {"1..2": "neg", "3": "neutral", "4..5": "pos"}
    words = {"Negative": "neg", "Positive": "pos"}
    for name, relabel in (("pet-insurance", stars), ("health-apps", words)):
        data = sentikit.load(folder / f"{name}.csv", relabel=relabel)
        for neutral in (None, False):
            answers = sentikit.load_model(neutral=neutral).predict(data.samples)
            pairs = [pair for pair in zip(data.labels, answers, strict=True) if pair[0] is not None]
            pairs = [pair for pair in pairs if neutral is None or pair[0] != "neutral"]
            right = np.mean([label == answer for label, answer in pairs])
            print(f"{name}, neutral={neutral}: {right:.1%} of {len(pairs):,}")


def built_in_speed() -> None:
    """Texts for each second of CPU time, on one thread, once the model is open."""
    import torch

    torch.set_num_threads(1)
    sets = {name: [text for text, _ in rows] for name, rows in unseen().items()}
    reviews = sets.pop("IMDB")
    sentences = random.Random(0).sample([text for texts in sets.values() for text in texts], 3000)
    print("| Model | Sentences | Reviews |")
    for name, positive in ready_made().items():
        step = 10 if name in ("english-large", "DistilBERT") else 1  # A tenth is slow enough.
        positive(sentences[1::step])  # Warm up.
        cells = []
        for texts in (sentences[::step], reviews[::step]):
            start = time.process_time()
            positive(texts)
            cells.append(f"{len(texts) / (time.process_time() - start):,.1f} |")
        print(f"| {name} |", *cells, flush=True)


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
    f.__name__: f
    for f in (
        paper,
        auto,
        calibration,
        built_in,
        built_in_speed,
        exports,
        languages,
        few_labels,
        many_labels,
    )
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"\n{part}: {PARTS[part].__doc__}", flush=True)
        PARTS[part]()
