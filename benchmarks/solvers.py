"""Time each solver to within 0.1% of the best objective, at the loosest tolerance that will do."""

import json
import time
import warnings
from functools import partial

import numpy as np
from dask_scale import generate
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import sentikit
from corpora import corpus, scratch

TOLERANCES = [step * 10.0**-power for power in range(7) for step in (3, 1)]
LOGISTIC = partial(LogisticRegression, max_iter=1000, random_state=0)
PEERS = {
    "SVM": {
        "dual": partial(LinearSVC, dual=True, random_state=0),
        "primal": partial(LinearSVC, dual=False),
    },
    "LogisticRegression": {
        "liblinear, dual": partial(LOGISTIC, solver="liblinear", dual=True),
        **{name: partial(LOGISTIC, solver=name) for name in ("liblinear", "newton-cg", "lbfgs")},
    },
}


def objective(kind, model, X, y):
    w, b = model.coef_[0], model.intercept_[0]
    margins = y * (X @ w + b)
    if kind == "SVM":
        return (w @ w + b * b) / 2 + (np.maximum(1 - margins, 0) ** 2).sum()
    return w @ w / 2 + np.logaddexp(0, -margins).sum()


def time_to_reach(goal, kind, make, X, y, give_up):
    """Return the best of three times; or infinity, once a rougher answer takes `give_up`."""
    for tol in TOLERANCES:
        times = []
        while len(times) < 3:
            start = time.perf_counter()
            model = make(tol=tol).fit(X, y)
            times.append(time.perf_counter() - start)
            if times[-1] > 1.5 * give_up:
                return np.inf
            if objective(kind, model, X, y) > goal:
                break
        else:
            return min(times)
    return np.inf


def half_a_million(imdb) -> None:
    """Fit once at the defaults: a search over tolerances would take an hour at this size."""
    shards = generate(imdb, 500_000, scratch() / "generated-500000")
    rows = [json.loads(line) for shard in shards for line in shard.read_text("utf-8").splitlines()]
    X = sentikit.Vectoriser().fit_transform([row["text"] for row in rows]).astype(np.float64)
    y = np.array([1 if row["label"] == "pos" else -1 for row in rows])
    del rows
    for name, model in {
        "sentikit": sentikit.LogisticRegression(),
        "liblinear": LogisticRegression(solver="liblinear"),
        "liblinear, dual": LogisticRegression(solver="liblinear", dual=True, random_state=0),
    }.items():
        start = time.perf_counter()
        model.fit(X, y)
        seconds, reached = time.perf_counter() - start, objective("logistic", model, X, y)
        print(f"500,000 reviews, {name}: {seconds:.1f} s; objective {reached:,.0f}", flush=True)


def main() -> None:
    warnings.simplefilter("ignore")
    data = corpus("IMDB")
    X = sentikit.Vectoriser(ngrams=(1, 2)).fit_transform(data.samples)
    wide, y = X.astype(np.float64), np.where(np.array(data.labels) == "pos", 1, -1)
    for kind, peers in PEERS.items():
        ours = getattr(sentikit, kind)
        goal = 1.001 * objective(kind, ours(tol=1e-6).fit(X, y), wide, y)
        seconds, theirs = time_to_reach(goal, kind, ours, X, y, np.inf), {}
        for name, make in peers.items():
            theirs[name] = time_to_reach(
                goal, kind, make, wide, y, min(theirs.values(), default=60)
            )
        best = min(theirs, key=theirs.get)
        ratio = theirs[best] / seconds
        print(
            f"{kind}: {seconds:.2f} s; {best} {theirs[best]:.2f} s: {ratio:.1f} times as fast",
            flush=True,
        )
    half_a_million(data)


if __name__ == "__main__":
    main()
