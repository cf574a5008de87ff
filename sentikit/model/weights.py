"""What a linear model learned: a weight for each term and class."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sentikit._support.display import ShownAsTable, TextTable
from sentikit._support.progress import tell
from sentikit._support.types import Floats, Ints
from sentikit._support.validation import check_settings
from sentikit.classifiers.bernoulli_nb import OnPresence
from sentikit.classifiers.scorers import Linear, Scorer, sigmoid
from sentikit.data.cells import as_cell
from sentikit.errors import InputError, some, suggest
from sentikit.features.terms import Terms
from sentikit.model.pipeline import Member, Pipeline
from sentikit.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from pandas import DataFrame

TOP_TERMS = 10
_HEADINGS = {"count": "Count", "likelihood": "P(term|class)", "posterior": "P(class|term)"}


@dataclass(frozen=True, eq=False, repr=False)
class Weights(ShownAsTable):
    """How much each term counts for each class: its weight there, less the other classes' mean."""

    labels: tuple[str, ...]
    terms: list[str]
    values: Floats  # (classes, terms)
    # For naive Bayes, more such tables: "count", "likelihood" and "posterior".
    working: dict[str, Floats] = field(default_factory=dict)
    shown: int | None = TOP_TERMS  # The terms printed for each class. None prints every weight.

    def top(self, label: object, n: int = TOP_TERMS) -> list[tuple[str, float]]:
        """Return the `n` terms that count most for `label`, with their weights."""
        if (label := as_cell(label)) not in self.labels:
            raise InputError(f"There is no class {label!r}.", fix=suggest(label, self.labels))
        row = self.values[self.labels.index(label)]
        return [(self.terms[j], float(row[j])) for j in _heaviest(row, n)]

    def to_dict(self) -> dict[str, Any]:
        """Return what `sentikit weights --json` prints."""
        entries: list[dict[str, Any]] = [{"term": term} for term in self.terms]
        for name, table in {"weight": self.values, **self.working}.items():
            for entry, by_class in zip(entries, table.T.tolist(), strict=True):
                entry[name] = dict(zip(self.labels, by_class, strict=True))
        return {"terms": entries}

    def to_frame(self) -> "DataFrame":
        """Return a row for each term and a column for each class."""
        import pandas

        return pandas.DataFrame(self.values.T, pandas.Index(self.terms, name="term"), self.labels)

    def _table(self) -> TextTable:
        classes = range(len(self.labels))
        if self.shown is None:
            cells = [(c, j) for j in range(len(self.terms)) for c in classes]
        else:
            cells = [(c, j) for c in classes for j in _heaviest(self.values[c], self.shown)]
        rows = [[self.labels[c], self.terms[j], f"{self.values[c, j]:+.3f}"] for c, j in cells]
        for name, table in self.working.items():
            for row, cell in zip(rows, cells, strict=True):
                row.append(format(table[cell], ",.10g" if name == "count" else "#.4g"))
        header = ["Class", "Term", "Weight", *(_HEADINGS[name] for name in self.working)]
        return TextTable(header, rows, "ll".ljust(len(header), "r"))

    def _keeping(self, columns: list[int], shown: int | None) -> "Weights":
        working = {name: table[:, columns] for name, table in self.working.items()}
        terms = [self.terms[j] for j in columns]
        return Weights(self.labels, terms, self.values[:, columns], working, shown)


def weights_of(
    pipeline: Pipeline, labels: tuple[str, ...], top: int | None = None, terms: Sequence[str] = ()
) -> Weights:
    """Return the weights of `terms`, of each class's `top` terms, or else of all readable terms.

    A blend's weights are summed by term. Its character n-grams and pretrained encoder are left out.
    """
    check_settings(**({} if top is None else {"top": top}))
    if terms and top:
        raise InputError("Give --top or --term, not both.", fix="Leave out one of the two.")
    members = [m for m in pipeline.members if m.features.encoder.readable]
    if not members:
        raise InputError(
            "This model reads each text as a whole, with a pretrained encoder, so it has no weight "
            "for each term.",
            fix="Train it without --encoder.",
        )
    members = [m for m in members if not m.features.encoder.is_backup] or members
    if terms:
        found = _looked_up(members, labels, [terms] if isinstance(terms, str) else terms)
    else:
        found = _summed(members, labels, top)
        found = found._keeping(_best_columns(found.values, top), top) if top else found
    return found if len(pipeline.members) == 1 else replace(found, working={})


def _summed(members: list[Member], labels: tuple[str, ...], top: int | None = None) -> Weights:
    places: dict[str, int] = {}
    parts = []
    for member in members:
        table = member.scorer.weights_by_class()
        if table is None:
            raise InputError(
                "This model is not linear, so it has no weight for each term.",
                fix="Train a linear model, such as logistic or nbsvm.",
            )
        columns = member.features.readable(table.shape[1])
        if top and len(members) == 1:  # Naming all is slow.
            columns = columns[_best_columns(table[:, columns], top)]
        own = [places.setdefault(name, len(places)) for name in member.features.names(columns)]
        parts.append((own, member.share * table[:, columns]))
    values = np.zeros((len(labels), len(places)))
    for own, table in parts:
        values[:, own] += table
    one_each = len(members) == 1 and len(places) == len(columns)
    working = _naive_bayes(members[0].scorer, columns) if one_each else {}
    return Weights(labels, list(places), values, working)


def _looked_up(members: list[Member], labels: tuple[str, ...], asked: Sequence[str]) -> Weights:
    """Find each term as it was typed, or else as the model tokenises it, even if it is hidden."""
    spellings = {typed: [" ".join(typed.split())] for typed in asked}

    def spelt(bag: Terms) -> Terms:
        phrases = set()
        for typed, own in spellings.items():
            tokens = bag.tokeniser.tokenise([typed])
            ways = typed.split(), [tokens.words[word] for word in tokens.ids[:-1]]
            phrases |= {tuple(words) for words in ways if words}
            own += bag.as_shown([" ".join(words) for words in ways])
        return bag.spelt_by(Vocabulary.of(phrases)) if phrases else bag

    found = _summed([replace(m, features=m.features.with_terms(spelt)) for m in members], labels)
    known = {
        typed: [found.terms.index(name) for name in own if name in found.terms]
        for typed, own in spellings.items()
    }
    if unknown := [typed for typed, columns in known.items() if not columns]:
        problem = f"The model has no term {some(unknown)}."
        if len(unknown) == len(known):
            raise InputError(problem, fix="Leave out --term to list some that it has.")
        tell([problem])
    return found._keeping(list(dict.fromkeys(own[0] for own in known.values() if own)), None)


def _naive_bayes(scorer: Scorer, columns: Ints) -> dict[str, Floats]:
    """Recover the counts and probabilities from which naive Bayes made its weights, if it did."""
    linear = scorer.inner if isinstance(scorer, OnPresence) else scorer
    if not isinstance(linear, Linear) or linear.totals is None:
        return {}
    if isinstance(scorer, OnPresence):  # Bernoulli: the weights are log odds.
        likelihood, prior = sigmoid(linear.weights[:, columns]), linear.totals - 2 * linear.alpha
    else:
        likelihood, prior = np.exp(linear.weights[:, columns]), np.exp(linear.bias)
    count = abs(likelihood * linear.totals[:, None] - linear.alpha).round(6)
    joint = prior[:, None] * likelihood
    return {"count": count, "likelihood": likelihood, "posterior": joint / joint.sum(axis=0)}


def _best_columns(table: Floats, top: int) -> list[int]:
    return list(dict.fromkeys(j for row in table for j in _heaviest(row, top)))


def _heaviest(row: Floats, n: int) -> list[int]:
    """Return the places of the `n` largest weights that are above 0."""
    return [j for j in np.argsort(-row, kind="stable")[:n].tolist() if row[j] > 0]
