"""How well `audit` finds wrong labels: planted ones in clothing reviews, and real ones in IMDB.

python benchmarks/audit.py [clothing] [imdb]
"""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import sentikit
from corpora import imdb_folder, shared, unpacked

FLIPPED, SEEDS = 0.05, range(5)
OTHER = {"negative": "positive", "positive": "negative"}


def clothing() -> None:
    """Flip 5% of the labels at random, and count them among the suspects."""
    reviews = pd.read_csv(unpacked("modern") / "modern" / "clothing.csv", keep_default_na=False)
    reviews = reviews.loc[reviews["label"].isin(OTHER), ["text", "label"]]
    for seed in SEEDS:
        planted = reviews.sample(frac=FLIPPED, random_state=seed).index
        noisy = reviews.copy()
        noisy.loc[planted, "label"] = noisy.loc[planted, "label"].map(OTHER)
        hits = sentikit.audit(noisy).to_frame().index.isin(planted)
        print(
            f"Seed {seed}: {len(planted)} of {len(noisy)} planted; {hits[:100].sum()} of the top "
            f"100, {hits[:500].sum()} of the top 500, {hits.sum()} of all {len(hits)} suspects",
            flush=True,
        )


def imdb() -> None:
    """Rank the test reviews for which most of five crowd workers chose the opposite label."""
    checks = pd.read_csv(shared() / "corpora" / "imdb-label-checks.csv", index_col="id")
    wrong = checks["votes_opposite"] >= 3
    suspects = sentikit.audit(imdb_folder()).to_frame().set_index("id")
    tested = suspects[suspects.index.str.startswith("test/")]
    print(f"{len(tested)} suspects in the test part; {wrong.sum()} of {len(checks)} checks confirm")
    for top in (100, 500, 1000, len(tested)):
        checked = wrong[wrong.index.isin(tested.index[:top])]
        print(f"Top {top}: {len(checked)} were checked, and {checked.sum()} confirmed as wrong")
    confidence = np.nan_to_num(tested["confidence"].reindex(checks.index))
    print(f"ROC AUC among the checked reviews: {roc_auc_score(wrong, confidence):.3f}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("clothing", "imdb"):
        {"clothing": clothing, "imdb": imdb}[name]()
