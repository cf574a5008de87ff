"""Divide the instances into what is trained on and what is tested."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias, cast

import numpy as np

from sentikit._support.display import counted
from sentikit._support.types import Array, Bools, Ints
from sentikit.data.dataset import DataSummary
from sentikit.errors import InputError
from sentikit.experiment.plan import Plan, Splitter
from sentikit.features.corpus import Corpus, class_sizes
from sentikit.features.duplicates import copies_of, first_copies
from sentikit.learners.folds import first_places, make_folds, places_in_class, strata, units_of

Folds: TypeAlias = list[tuple[Ints, Ints]]  # Each fold's training rows and test rows.
_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Split:
    """Which rows of the corpus each fold trains on and tests.

    `kind` is a value of --split, "grouped", "hold-out" or a splitter's name; or "test" for a test
    part, or "saved" where saved models are tested on all the data.
    """

    kind: str
    trained: tuple[Ints, ...]  # For each fold.
    tested: Ints  # In rising order. A splitter may test a row more than once.
    fold: Ints  # For each of `tested`, from 0.
    copies: Ints | None = None  # Each row's first copy, if copies were kept together.
    left_out: tuple[str, ...] = ()  # What is not scored because a model was trained on it.

    @classmethod
    def of(cls, kind: str, folds: Folds) -> "Split":
        """Make a split of the `folds`."""
        trained, tests = zip(*folds, strict=True)
        tested, fold = np.concatenate(tests), np.repeat(range(len(tests)), list(map(len, tests)))
        order = np.argsort(tested, kind="stable")
        return cls(kind, trained, tested[order], fold[order])

    @property
    def n_folds(self) -> int:
        """How many times a model is fitted."""
        return len(self.trained)

    @cached_property
    def first_tests(self) -> Ints:
        """Where each instance is first tested, among `tested`. Only those tests are independent."""
        instances = self.tested if self.copies is None else self.copies[self.tested]
        return np.sort(np.unique(instances, return_index=True)[1])

    @property
    def tests_again(self) -> bool:
        """Whether any row is tested more than once."""
        return bool((np.diff(self.tested) == 0).any())

    def only(self, kept: Bools) -> "Split":
        """Test only some of `tested`, and drop any fold that then tests nothing."""
        numbers, fold = np.unique(self.fold[kept], return_inverse=True)
        trained = tuple(self.trained[number] for number in numbers)
        return replace(self, trained=trained, tested=self.tested[kept], fold=fold)

    def leaks(self, corpus: Corpus) -> Ints:
        """For each of `tested`, return a copy of it that its fold trains on, or −1."""
        has_text = any(column.kind == "text" for column in corpus.columns)
        first = copies_of(corpus) if has_text else first_copies(corpus)
        leaked = np.full(len(self.tested), -1)
        for number, trained in enumerate(self.trained):
            own, known = self.fold == number, np.full(len(first), -1)
            known[first[trained]] = trained
            leaked[own] = known[first[self.tested[own]]]
        return leaked

    def describe(self, labelled: int | None = None) -> str:
        """Say in a phrase how the instances were divided, if only `labelled` labels were used."""
        available = len(self.trained[0])
        few = labelled if labelled is not None and labelled < available else None
        if self.kind == "saved":
            every = "all " if len(self.tested) == available else ""
            return f"tested as saved on {every}{len(self.tested):,}"
        if self.n_folds == 1:
            used = f"{few:,} labelled of {available:,}" if few else f"{available:,}"
            held = "" if self.kind == "test" else " held out"
            return f"trained on {used} and tested on {len(self.tested):,}{held}"
        labels = f", with {few:,} labels in each" if few else ""
        return f"{self.n_folds} {self.kind} folds{labels}"


def split_rows(
    corpus: Corpus, data: DataSummary, plan: Plan, published: Sequence[int], *, only_saved: bool
) -> Split:
    """Test on the data's test part if it has one; else as `plan` says."""
    size, y = corpus.n_train, corpus.y
    if data.n_test:
        return Split.of("test", [(np.arange(size), size + np.arange(data.n_test))])
    if only_saved and not (plan.hold_out or plan.splitter):
        return Split.of("saved", [(np.arange(size), np.arange(size))])
    keeps_copies = plan.named_split is None and plan.splitter is None
    units = units_of(corpus) if keeps_copies else np.arange(size)
    groups: Sequence[object] | None = corpus.groups
    if groups and keeps_copies and (units != first_places(np.array(groups, object))).any():
        groups = units.tolist()  # Some groups share a text, and so were joined.
    if plan.splitter is not None:
        split = Split.of(type(plan.splitter).__name__, _ask(plan.splitter, y, groups))
        if groups:
            _require_whole_groups(split, first_places(np.array(groups, object)))
    elif plan.hold_out:
        split = Split.of("hold-out", _holding_out([_held_out(y, units, groups, plan)]))
    elif groups:
        split = Split.of("grouped", _grouped(y, groups, plan))
    else:
        by_name = plan.split == "published"
        fold = _published(published, data, plan) if by_name else _folds(corpus, units, data, plan)
        split = Split.of(plan.split, _holding_out(fold == number for number in np.unique(fold)))
    if y.ndim == 1 and not only_saved:
        _require_every_class(split, y, corpus.classes, None if groups else units)
    return replace(split, copies=copies_of(corpus) if keeps_copies else None)


def _holding_out(tests: Iterable[Bools]) -> Folds:
    return [(np.flatnonzero(~tested), np.flatnonzero(tested)) for tested in tests]


def _n_folds(plan: Plan) -> int:
    return cast(int, plan.folds or _FOLDS)


def _folds(corpus: Corpus, units: Ints, data: DataSummary, plan: Plan) -> Ints:
    """Return each row's fold."""
    y, folds, sizes = corpus.y, _n_folds(plan), class_sizes(corpus.y, len(corpus.classes))
    if y.ndim == 1 and plan.split != "shuffled" and sizes.min() < folds:
        lower = f"Use --folds {sizes.min()}, or merge" if sizes.min() > 1 else "Merge"
        raise InputError(
            f"The class {corpus.classes[sizes.argmin()]!r} has "
            f"{counted(int(sizes.min()), 'instance')}, too few for {folds} folds.",
            fix=f"{lower} or drop the class with --relabel.",
        )
    if (n_units := len(np.unique(units))) < folds:
        has = f"{data.name} has" if n_units == len(y) else f"Without its copies, {data.name} has"
        raise InputError(
            f"{has} {counted(n_units, 'instance')}, too few for {folds} folds.",
            fix="Label more, or lower --folds.",
        )
    if plan.split == "round-robin":
        return (places_in_class(y) if y.ndim == 1 else np.arange(len(y))) % folds
    if plan.split == "shuffled":
        return make_folds(y, folds, plan.seed, kind="shuffled")
    return make_folds(y, folds, plan.seed, units, "stratified" if y.ndim == 1 else "dealt")


def _published(published: Sequence[int], data: DataSummary, plan: Plan) -> Ints:
    if (n_folds := len(set(published))) < 2:
        raise InputError(
            f"{data.name} has no published folds: file names from cv000 to cv999 would give them.",
            fix="Use --split stratified or --split round-robin.",
        )
    if plan.folds not in (None, n_folds):
        raise InputError(
            f"{data.name} has {n_folds} published folds, not {plan.folds}.",
            fix="Leave out --folds.",
        )
    return np.array(published)


def _grouped(y: Array, groups: Sequence[object], plan: Plan) -> Folds:
    from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

    if plan.split not in ("stratified", "shuffled"):
        raise InputError(
            f"--split {plan.split} cannot keep a group together.", fix="Leave out --split."
        )
    if (n_groups := len(set(groups))) < (folds := _n_folds(plan)):
        raise InputError(
            f"--group-column has {counted(n_groups, 'group')}, too few for {folds} folds.",
            fix=f"Use --folds {n_groups}." if n_groups > 1 else "Name another column.",
        )
    kind = StratifiedGroupKFold if plan.split == "stratified" else GroupKFold
    return _ask(kind(folds, shuffle=True, random_state=plan.seed), y, groups)


def _held_out(y: Array, units: Ints, groups: Sequence[object] | None, plan: Plan) -> Bools:
    """Say which rows are tested: those that scikit-learn's `train_test_split` would choose."""
    from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit, StratifiedShuffleSplit

    kind = StratifiedShuffleSplit if plan.split == "stratified" else ShuffleSplit
    if groups is not None:
        kind, units = GroupShuffleSplit, np.arange(len(y))
    first, splitter = np.unique(units), kind(1, test_size=plan.hold_out, random_state=plan.seed)
    return np.isin(units, first[_ask(splitter, y[first], groups)[0][1]])


def _ask(splitter: Splitter, y: Array, groups: Sequence[object] | None) -> Folds:
    try:
        folds = list(splitter.split(np.zeros(len(y)), strata(y), groups))
    except ValueError as error:
        raise InputError(
            f"Cannot split {counted(len(y), 'instance')} that way: {error}",
            fix="Change the split, or merge or drop small classes with --relabel.",
        ) from error
    if not folds or any(np.intersect1d(*fold).size or not len(fold[1]) for fold in folds):
        raise InputError(
            f"{type(splitter).__name__} gave an empty test part, or one that it also trains on.",
            fix="Each fold must test some rows, and train on others.",
        )
    return folds


def _require_whole_groups(split: Split, groups: Ints) -> None:
    for number, trained in enumerate(split.trained):
        if np.isin(groups[split.tested[split.fold == number]], groups[trained]).any():
            raise InputError(
                f"{split.kind} ignores --group-column, and tests groups that it trains on.",
                fix="Give a splitter that keeps groups together, such as GroupKFold.",
            )


def _require_every_class(
    split: Split, y: Ints, classes: Sequence[str], copies: Ints | None
) -> None:
    for number, rows in enumerate(split.trained, 1):
        for c in np.flatnonzero(class_sizes(y[rows], len(classes)) == 0).tolist():
            if copies is not None and (y == c).sum() > len(np.unique(copies[y == c])) == 1:
                raise InputError(
                    f"Every instance of the class {classes[c]!r} is a copy of one text.",
                    fix="Label more texts, or merge or drop the class with --relabel.",
                )
            where = f"Fold {number}" if split.n_folds > 1 else "The split"
            raise InputError(
                f"{where} leaves no instance of the class {classes[c]!r} to train on.",
                fix="Use stratified folds, or merge or drop the class with --relabel.",
            )
