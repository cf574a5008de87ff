"""Labelled shards, tokenised once on the workers, as a corpus that learners and folds can use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Bools, Ints
from sentikit.data.options import Reading, Source
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import Counted, Needs, Part, Selection, count
from sentikit.distributed.partitions import Partition, Shard
from sentikit.distributed.shard_table import ShardTable, find_files, open_table
from sentikit.distributed.sharded_training import ShardedTraining
from sentikit.errors import InputError
from sentikit.features.corpus import Corpus, Rows, class_sizes
from sentikit.features.duplicates import copies_of
from sentikit.features.settings import FeatureSettings
from sentikit.learners.folds import first_places

T = TypeVar("T")


class Shards:
    """The partitions of a training part, and if `testing`, then those of any test part.

    They are first counted as `settings` say. If `redacted`, contact details are left out.
    """

    def __init__(
        self,
        cluster: Workers,
        data: Source,
        reading: Reading,
        settings: FeatureSettings,
        *,
        test: Source | None = None,
        testing: bool = False,
        redacted: bool = False,
    ) -> None:
        self.cluster, self.settings, self.redacted = cluster, settings, redacted
        self.partitions: list[tuple[ShardTable, Partition]] = []
        self._cells: dict[int, Future] = {}  # Of the partitions that are read but not yet counted.
        self._counted: dict[Any, list[Future]] = {}
        files = find_files(data, reading)
        table = tested = self._open(files.train, files.name, reading)
        notes, self.n_training = list(files.notes), len(self.partitions)
        if testing and (test is not None or files.test):
            other = files if test is None else find_files(test, reading)
            label = table.label_column if test is None else reading.label_column
            alike = replace(reading, like=table.schema.columns, label_column=label)
            tested = self._open(other.test or other.train, other.name, alike)
            notes += other.notes
        elif files.test:
            notes.append("The test part is left out.")
        self._survey(table, tested, notes)

    def _open(self, shards: list[Shard], name: str, reading: Reading) -> ShardTable:
        table, partitions, cells = open_table(self.cluster, shards, name, reading)
        self._cells |= {len(self.partitions) + place: own for place, own in cells.items()}
        self.partitions += [(table, own) for own in partitions]
        return table

    def _survey(self, table: ShardTable, tested: ShardTable, notes: list[str]) -> None:
        """Count the partitions, and settle the class of each label cell."""
        counted, n = self.counted(self.settings), self.n_training
        surveys = self.cluster.each("Tokenising partitions", getattr, zip(counted), "survey")
        labels, own = table.classes(surveys[:n])
        test_labels, other = tested.classes(surveys[n:])
        if tested is not table and not other.classes:
            raise InputError(
                f"{tested.name} has no labelled instances to test on.",
                fix="To label new data, use `sentikit train` and then `sentikit predict`.",
            )
        self._labels = [labels] * n + [test_labels] * (len(surveys) - n)
        tell(notes := list(dict.fromkeys([*notes, *own.notes, *other.notes])))
        own = replace(own, test_classes=other.classes, n_test=other.n_train, test_name=other.name)
        self.summary = replace(own, notes=tuple(notes))

    def counted(self, settings: FeatureSettings) -> list[Future]:
        """Return each partition's counts. Settings that tokenise alike share them."""
        if (key := (settings.tokeniser, settings.ngrams)) not in self._counted:
            start = partial(self.cluster.submit, count, settings, self.redacted)
            self._counted[key] = [
                start(number, *own, self._cells.pop(number, None))
                for number, own in enumerate(self.partitions)
            ]
        return self._counted[key]

    def corpus(
        self, places: Mapping[str, int] | None = None, share: float = 1.0, seed: int = 0
    ) -> "ShardedCorpus":
        """List a random `share` of the labelled rows: each one's class and first copy.

        `places` gives the labels' class indices. With every row listed, it also brings their ids.
        """
        sizes = self.summary.classes
        places = places or {label: place for place, label in enumerate(sizes)}
        codes = ({cell: places[label] for cell, label in own.items()} for own in self._labels)
        selections = [Selection(own, share, seed) for own in codes]
        parts = zip(self.counted(self.settings), selections, strict=True)
        rows, ys, keys = zip(*self.cluster.each("Listing rows", _listing, parts), strict=True)
        y, whole = np.concatenate(ys), share == 1
        corpus = ShardedCorpus(
            samples=[],
            jobs=1,
            columns=self.summary.columns,
            classes=tuple(sizes),
            y=y,
            ids=self._ids(rows) if whole else (),
            n_train=self.summary.n_train if whole else len(y),
            shards=self,
            selections=selections,
            starts=np.array([0, *accumulate(map(len, ys))]),
            unlisted=0 if whole else np.array([*sizes.values()]) - class_sizes(y, len(sizes)),
        )
        corpus.cache.get(copies_of, lambda: first_places(np.concatenate(keys)))
        return corpus

    def _ids(self, labelled: Sequence[Bools]) -> list[str]:
        """Name the `labelled` rows of each partition. Rows that cannot be tested get no name."""
        table, first = self.partitions[-1][0], self.n_training if self.summary.n_test else 0
        wanted = np.concatenate(labelled[first:])
        named = self.partitions[first:] if table.schema.id is not None else []
        ids = list(chain(*self.cluster.each("Reading ids", _ids, named)))
        has_ids = table.keeps_ids(len(set(ids) - {""}) == len(wanted))
        names = [ids[row] if has_ids else str(row + 1) for row in np.flatnonzero(wanted).tolist()]
        return [""] * (self.summary.n_train if first else 0) + names


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShardedCorpus(Corpus):
    """The listed rows of some shards. Their samples stay on the workers, so `samples` is empty."""

    shards: Shards
    selections: list[Selection]
    starts: Ints  # The first row of each partition, and then the number of rows.
    unlisted: Ints | int = 0  # How many other rows each class has. Every training set has them.

    def training(self, rows: Ints | None = None) -> ShardedTraining:
        own = super().training(rows)
        parts = partial(self.parts, own.labelled, bool(np.any(self.unlisted)))
        sizes = own.sizes() + self.unlisted
        return ShardedTraining(
            **vars(own), cluster=self.shards.cluster, parts=parts, class_sizes=sizes
        )

    def in_parts(
        self, rows: Rows, work: Callable[[Rows], T], counts: Sequence[FeatureSettings] | None = None
    ) -> list[T]:
        parts = self.parts(rows, False, counts[0] if counts else self.shards.settings)
        needs = "texts" if counts is None else "counts" if counts else "nothing"
        return self.shards.cluster.each("Scoring partitions", _on_rows, parts, work, needs)

    def parts(self, rows: Rows, with_unlisted: bool, settings: FeatureSettings) -> list[Part]:
        """Find `rows` in the partitions that have any, as counted with `settings`."""
        rising, counted = np.sort(rows.rows), self.shards.counted(settings)
        parts = []
        for at, (low, high) in enumerate(pairwise(np.searchsorted(rising, self.starts))):
            if high > low or with_unlisted:
                places = rising[low:high] - self.starts[at]
                own = replace(self.selections[at], places=places, with_unlisted=with_unlisted)
                parts.append((counted[at], own))
        return parts


def _ids(table: ShardTable, partition: Partition) -> list[str]:
    return table.read(partition).ids


def _listing(counted: Counted, selection: Selection) -> tuple[Bools, Ints, Ints]:
    rows, y = counted.select(selection)
    labelled = y >= 0 if selection.share == 1 else np.empty(0, np.bool_)  # It serves only `_ids`.
    return labelled, y[rows], counted.keys[rows]


def _on_rows(counted: Counted, selection: Selection, work: Callable[[Rows], T], needs: Needs) -> T:
    return work(counted.rows(selection, needs))
