"""`separable`: can a hyperplane separate two sets of instances? A linear programme decides:

    minimise  Σ_i ξ_i    subject to    y_i (w·x_i + b) ≥ 1 − ξ_i,    ξ_i ≥ 0           (1)

The minimum is 0 if they are separable. Otherwise it is the least total violation, and is at
least 1, since every hyperplane then leaves some instance on the wrong side.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array, diags_array, eye_array, hstack

from sentikit import limits
from sentikit._support.csr import with_values
from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.progress import track
from sentikit._support.threads import in_threads
from sentikit._support.types import Bools, Floats, Matrix
from sentikit._support.validation import check_settings
from sentikit.classifiers.estimators import Perceptron
from sentikit.data.options import Source
from sentikit.errors import InputError
from sentikit.features.chain import learn_features
from sentikit.features.corpus import TrainingSet
from sentikit.features.settings import FeatureSettings
from sentikit.learners.dataset_corpus import make_corpus, read_to_explore
from sentikit.learners.learner import reproducibly
from sentikit.model.accepting import Options

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Verdict:
    """Whether `classes[0]` can be separated from `classes[1]`, or from the rest if there is none.

    For a yes, weights · x + bias has been checked to be above 0 for that class alone.
    """

    classes: tuple[str, ...]
    violation: float
    weights: Floats | None = None
    bias: float | None = None

    @property
    def against(self) -> str:
        """The second class, or "the rest"."""
        return self.classes[1] if len(self.classes) > 1 else "the rest"

    @property
    def separable(self) -> bool:
        """Whether a hyperplane was found."""
        return self.weights is not None

    def to_dict(self) -> dict[str, Any]:
        """Return its entry in the output of `sentikit separable --json`."""
        return {
            "classes": list(self.classes),
            "separable": self.separable,
            "violation": self.violation,
            "weights": None if self.weights is None else self.weights.tolist(),
            "bias": self.bias,
        }


@dataclass(frozen=True, repr=False)
class Separability(ShownAsTable):
    """The verdict for each class against the rest, and for each pair."""

    rest: tuple[Verdict, ...]
    pairs: tuple[Verdict, ...]
    features: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the output of `sentikit separable --json`."""
        return {
            "rest": {verdict.classes[0]: verdict.separable for verdict in self.rest},
            "rest_details": [verdict.to_dict() for verdict in self.rest],
            "pairs": [verdict.to_dict() for verdict in self.pairs],
            "features": list(self.features),
            "notes": list(self.notes),
        }

    def to_frame(self) -> "DataFrame":
        """Return a row for each class against the rest, and for each pair."""
        import pandas

        verdicts = (*self.rest, *self.pairs)
        rows = [(v.classes[0], v.against, v.separable, v.violation) for v in verdicts]
        return pandas.DataFrame(rows, columns=["class", "against", "separable", "violation"])

    def _table(self) -> TextTable:
        rows = [
            [v.classes[0], v.against, "yes" if v.separable else "no", self._evidence(v)]
            for v in (*self.rest, *self.pairs)
        ]
        return TextTable(["Class", "Against", "Separable", "Evidence"], rows, "llll")

    def _evidence(self, verdict: Verdict) -> str:
        if verdict.weights is None:
            return f"least total violation {verdict.violation:.4g}"
        used = np.flatnonzero(verdict.weights)
        if len(used) > 4:
            return f"a checked hyperplane in {len(used):,} features"
        terms = [f"{verdict.weights[j]:+.6g}·{self.features[j]}" for j in used]
        return f"{' '.join(terms)} {verdict.bias:+.6g} > 0"


def separable(
    data: Source, *, pairs: bool = False, jobs: int | None = None, **options: Unpack[Options]
) -> Separability:
    """Say if a hyperplane separates each class from the rest, and with `pairs` from each other."""
    check_settings(jobs=jobs)
    dataset, settings = read_to_explore(data, options)
    with reproducibly():
        return separability(make_corpus(dataset, jobs).training(), settings, pairs=pairs)


def separability(train: TrainingSet, settings: FeatureSettings, *, pairs: bool) -> Separability:
    """Judge each class against the rest, and if asked each pair."""
    features = learn_features(train, settings)
    X = csr_array(features.transform(train.labelled), dtype=np.float64)
    members = {
        label: train.y[:, c] if train.y.ndim == 2 else train.y == c
        for c, label in enumerate(train.classes)
    }

    def judge(classes: tuple[str, ...]) -> Verdict:
        own = members[classes[0]]
        if len(classes) == 1:
            return _separate(classes, X, own)
        rows = np.flatnonzero(own ^ members[classes[1]])
        return _separate(classes, X[rows], own[rows])

    questions: list[tuple[str, ...]] = [(label,) for label in train.classes]
    if pairs:
        questions += combinations(train.classes, 2)
    done = in_threads(judge, questions, train.jobs)
    verdicts = tuple(track(done, "Linear programmes", len(questions)))
    wide = (
        f"With more features ({X.shape[1]:,}) than instances ({X.shape[0]:,}), almost any labels "
        "are separable, even random ones. A yes means little: it says nothing of new instances."
    )
    names, n_classes = tuple(features.names(np.arange(X.shape[1]))), len(train.classes)
    notes = (wide,) if X.shape[1] >= X.shape[0] else ()
    return Separability(verdicts[:n_classes], verdicts[n_classes:], names, notes)


def _separate(classes: tuple[str, ...], X: Matrix, inside: Bools) -> Verdict:
    y, (n, d) = np.where(inside, 1.0, -1.0), X.shape
    if inside.all() or not inside.any():
        return Verdict(classes, 0.0, np.zeros(d), 1.0 if inside.any() else -1.0)

    def holds(w: Floats, b: float) -> bool:
        return bool((y * (X @ w + b) > 0).all())

    if d >= n:  # Any checked hyperplane proves a yes, and here a perceptron finds one far sooner.
        quick = Perceptron().fit(X, inside)
        if holds(w := quick.coef_[0], b := float(quick.intercept_[0]) - 1e-9):
            return Verdict(classes, 0.0, w, b)

    # Moving each column towards 0 and scaling it helps the solver, and changes no answer.
    shift = np.clip(0, X.min(axis=0).toarray().ravel(), X.max(axis=0).toarray().ravel())
    moved = with_values(X, X.data - shift[X.indices])  # A column that holds a 0 stays.
    spread = abs(moved.copy()).max(axis=0).toarray().ravel()
    spread[spread == 0] = 1
    sides = diags_array(y) @ hstack([moved @ diags_array(1 / spread), np.ones((n, 1))])
    margins = hstack([sides, eye_array(n)])  # y (w·x + b) + ξ, which must be at least 1.
    costs = np.append(np.zeros(d + 1), np.ones(n))  # Of w, b and ξ in (1).
    bounds = [(None, None)] * (d + 1) + [(0, None)] * n
    limit = {"time_limit": limits.SEPARABILITY_SECONDS}
    found = linprog(costs, -margins, -np.ones(n), bounds=bounds, options=limit)
    if found.success and holds(w := found.x[:d] / spread, b := float(found.x[d] - w @ shift)):
        return Verdict(classes, 0.0, w, b)
    if not found.success or found.fun < 0.5:
        raise InputError(
            f"The linear programme for {classes[0]!r}, on {n:,} × {d:,} values, found no sure "
            f"answer within the limit of {limits.SEPARABILITY_SECONDS} seconds.",
            fix="Use fewer instances, or fewer features with --keep or --reduce.",
        )
    return Verdict(classes, float(found.fun))
