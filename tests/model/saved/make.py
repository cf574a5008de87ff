"""Make the saved models beside this file, and record what they predict.

They stand for files that users already hold. Run this only to add a kind of model: it leaves the
existing ones alone, and a change that alters their predictions needs a new format version.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

import sentikit
from sentikit.features.chain import Features
from sentikit.features.network import Adapter
from sentikit.model.pipeline import Cascade

HERE = Path(__file__).parent
TEXTS = [
    "", "zzz", "It ISN’T good, but I loved it :)", "dull<br />boring 2/10 👎🏽", "很好看 clichéd",
    "Never funny. The acting's wonderful!",
]  # fmt: skip
FLOWERS = [[5.0, 3.4, 1.5, 0.2], [6.0, 2.8, 4.4, 1.3], [6.9, 3.1, 5.8, 2.2], [6.1, None, 4.9, 1.7]]
ORDERS = [
    {"text": "loved it", "price": 3, "colour": "red"},
    {"text": "", "price": None, "colour": "green"},
]
DAMAGED = ["It isn&#39;t good &amp; clichÃ©d", "It isnâ€™t bad, I canÂ´t stop loving it"]
LINES = ["Not dull\nloved it #SoGood", "never funny | dull<br />boring"]
TITLED = [{"title": "Wonderful", "body": "loved it"}, {"title": "", "body": "dull"}]

# The name of each file: its data, its model and its options.
RECIPES = {
    "majority": ("reviews", "majority", {}),
    "multinomial-nb": ("reviews", "multinomial-nb", {"weight": "count", "ngrams": "1-2"}),
    "bernoulli-nb": ("reviews", "bernoulli-nb", {"tokens": "whitespace", "keep": 40}),
    "logistic": ("reviews", "logistic", {"weight": "tfidf", "negation": True}),
    "nbsvm": ("reviews", "nbsvm:normalise=true", {"stem": "english", "stop_words": ["the"]}),
    "em-nb": ("reviews", "em-nb", {"labelled": 10, "tokens": "characters", "ngrams": 2}),
    "text-clusters": ("reviews", "cluster-label", {"min_df": 3, "tokens": "tweet"}),
    "text-kernel": ("reviews", "svm:kernel=rbf", {"min_df": 3, "tokens": "treebank"}),
    "several-labels": ("tagged", "svm", {"min_df": 2}),
    "gaussian-nb": ("iris", "gaussian-nb", {"reduce": 2}),
    "perceptron": ("iris", "perceptron:multiclass=ovo", {"keep": 3, "map": "poly2"}),
    "kernel": ("iris", "perceptron:kernel=poly,multiclass=ovo", {}),
    "cluster-label": ("iris", "cluster-label", {}),
    "sparse": ("sparse iris", "svm", {}),
    "mixed": ("orders", "logistic", {}),
    "auto": ("reviews", "auto", {}),
    "unsmoothed": ("reviews", "multinomial-nb:alpha=0", {"weight": "count"}),
    "unsmoothed-bernoulli": ("reviews", "bernoulli-nb:alpha=0", {"min_df": 3}),
    "lexicon": ("reviews", f"lexicon:file={HERE / 'lexicon.txt'},threshold=1", {"negation": True}),
    "learning-rate": ("iris", "perceptron:learning_rate=0.1", {}),
    "precision": ("iris", "logistic", {"precision": {"virginica": 0.9}}),
    "tokeniser-2": ("damaged reviews", "logistic", {}),  # With the fingerprints of its texts.
    "tokeniser-3": ("lines", "logistic", {"negation": True, "ngrams": "1-2"}),
    "joined-columns": ("titled reviews", "logistic", {}),
    "hidden-terms": ("reviews", "auto", {}),
    "many-classes": ("numbered reviews", "multinomial-nb", {"ngrams": "1-3"}),  # With its totals.
    "integer-labels": ("starred reviews", "multinomial-nb", {}),
    "started": ("reviews", "logistic", {"start_from": HERE / "nbsvm.sentikit"}),
}
WITH_THE_EXTRA = {"pretrained": ("reviews", "logistic", {"encoder": "intfloat/e5-small-v2"})}


def sources():
    """Return each kind of training data, with the samples to predict."""
    sample, iris = sentikit.load("sample"), sentikit.load("iris")
    texts, labels = [*sample.samples[:24], *TEXTS[2:]], [*sample.labels[:24], *["pos", "neg"] * 2]
    tags = [[label, *["long"] * (len(t) > 90)] for t, label in zip(texts, labels, strict=True)]
    orders = {"text": texts, "price": range(28), "colour": ["red", "blue"] * 14, "label": labels}
    titled = {"title": [text[:12] for text in texts], "body": texts, "label": labels}
    return {
        "damaged reviews": (sentikit.load(texts + DAMAGED, [*labels, "neg", "pos"]), DAMAGED),
        "lines": (sentikit.load(texts + LINES, [*labels, "pos", "neg"]), LINES),
        "titled reviews": (sentikit.load(titled, text_column=["title", "body"]), TITLED),
        "reviews": (sentikit.load(texts, labels), TEXTS),
        "numbered reviews": (sentikit.load(sample.samples[:55], [*"abcdefghijk"] * 5), TEXTS[2:]),
        "starred reviews": (sentikit.load(texts, [5 if c == "pos" else 1 for c in labels]), TEXTS),
        "tagged": (sentikit.load(texts, tags), TEXTS),
        "iris": (sentikit.load(iris.samples[::3], iris.labels[::3]), FLOWERS),
        "sparse iris": (sentikit.load(csr_array(iris.samples[::3]), iris.labels[::3]), FLOWERS),
        "orders": (sentikit.load(orders, feature_columns=["text", "price", "colour"]), ORDERS),
    }


def cascade():
    """Join two saved models as english-large is joined, with a small random adapter."""
    words, vectors = (
        sentikit.load_model(HERE / f"{n}.sentikit") for n in ("logistic", "pretrained")
    )
    (first,), (second,) = words._pipeline.members, vectors._pipeline.members
    up, down = np.random.default_rng(0).normal(0, 0.1, (2, 384, 2)).astype(np.float32)
    adapter = Adapter(["encoder.layer.11.attention.self.value.weight"], (up,), (down.T,), window=8)
    adapted = Features(replace(second.features.encoder, adapter=adapter))
    members = replace(first, share=0.3), replace(second, features=adapted, share=0.7)
    return replace(words, _pipeline=Cascade(members, sure_lead=0.5, temperature=1.0))


def record(model, samples, path):
    model.save(path)
    expected = {"samples": samples, "labels": model.predict(samples, abstain=0)}
    expected["probabilities"] = model.predict_proba(samples).round(9).tolist()
    path.with_suffix(".json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


def main():
    data = sources()
    for name, (source, model, options) in (RECIPES | WITH_THE_EXTRA).items():
        path, (training, samples) = HERE / f"{name}.sentikit", data[source]
        if not path.exists():
            record(sentikit.train(training, model, **options), samples, path)
    if not (path := HERE / "cascade.sentikit").exists():
        record(cascade(), [*TEXTS, *DAMAGED, *LINES, "@ann SO slow www.example.org"], path)


if __name__ == "__main__":
    main()
