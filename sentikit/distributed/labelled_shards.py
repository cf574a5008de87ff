"""Labelled shards, tokenised once on the workers: a source of training sets, and of a corpus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Ints
from sentikit.data.options import Reading, Source
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import Counted, Selection, count
from sentikit.distributed.shard_files import find_files
from sentikit.distributed.shard_table import Survey, open_table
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
        self, cluster: Workers, data: Source, reading: Reading, settings: FeatureSettings, *,
        test: Source | None = None, testing: bool = False, redacted: bool = False,
    ) -> None:  # fmt: skip
        self.cluster, self.settings, self.redacted = cluster, settings, redacted
        self._counted: dict[Any, list[Future]] = {}
        notes = self._open(data, reading, test, testing)
        futures = [cluster.submit(_survey, own, urgency=1) for own in self.counted(settings)]
        self.surveys: list[Survey] = cluster.gather(futures, "Tokenising partitions")
        table, tested, n = self.partitions[0][0], self.partitions[-1][0], self.n_training
        labels, own = table.classes(self.surveys[:n])
        test_labels, other = tested.classes(self.surveys[n:])
        if tested is not table and not other.classes:
            raise InputError(
                f"{tested.name} has no labelled instances to test on.",
                fix="To label new data, use `sentikit train` and then `sentikit predict`.",
            )
        self.labels = [labels] * n + [test_labels] * (len(self.partitions) - n)
        tell(notes := list(dict.fromkeys([*notes, *own.notes, *other.notes])))
        self.summary = replace(
            own, test_classes=other.classes, n_test=other.n_train, test_name=other.name,
            notes=tuple(notes),
        )  # fmt: skip

    def _open(
        self, data: Source, reading: Reading, test: Source | None, testing: bool
    ) -> list[str]:
        """Find the partitions, and return the notes."""
        files = find_files(data, reading)
        other = files if test is None else find_files(test, reading)
        table, partitions = open_table(self.cluster, files.train, files.name, reading)
        self.partitions, self.n_training = [(table, own) for own in partitions], len(partitions)
        if not testing or (test is None and not files.test):
            return files.notes + (["The test part is left out."] if files.test else [])
        label = table.label_column if test is None else reading.label_column
        alike = replace(reading, like=table.schema.columns, label_column=label)
        table, partitions = open_table(self.cluster, other.test or other.train, other.name, alike)
        self.partitions += [(table, own) for own in partitions]
        return files.notes + other.notes

    def counted(self, settings: FeatureSettings) -> list[Future]:
        """Return each partition's counts. Settings that tokenise alike share them."""
        if (key := (settings.tokeniser, settings.ngrams)) not in self._counted:
            self._counted[key] = [
                self.cluster.submit(count, number, *own, settings, self.redacted)
                for number, own in enumerate(self.partitions)
            ]
        return self._counted[key]

    def select(self, places: Mapping[str, int] | None = None, **how: Any) -> list[Selection]:
        """Select rows of each partition. `places` are the class indices of the labels."""
        index = places or {label: place for place, label in enumerate(self.summary.classes)}
        codes = ({cell: index[label] for cell, label in own.items()} for own in self.labels)
        return [Selection(own, **how) for own in codes]

    def each(
        self, work: Callable[..., T], selections: list[Selection], *given: Any, doing: str,
        settings: FeatureSettings | None = None,
    ) -> list[T]:  # fmt: skip
        """Return `work(counted, selection, *given)` for each partition that has rows selected."""
        shared = [self.cluster.share(value) for value in given]
        pairs = zip(self.counted(settings or self.settings), selections, strict=True)
        wanted = (pair for pair in pairs if pair[1].places is None or len(pair[1].places))
        futures = [self.cluster.submit(work, *pair, *shared) for pair in wanted]
        return self.cluster.gather(futures, doing)

    def training(self, selections: list[Selection], classes: Sequence[str]) -> ShardedTraining:
        """Return the selected rows as a training set."""
        sizes = self.each(_sizes, selections, len(classes), doing="Counting rows")
        none = Corpus([]).training()
        return ShardedTraining(
            self.summary.columns, tuple(classes), none.labelled, none.y, none.labelled,
            self.cluster, self.counted, selections, np.sum(sizes, axis=0),
        )  # fmt: skip

    def corpus(self, places: Mapping[str, int]) -> "ShardedCorpus":
        """Bring the client each labelled row's class and first copy, and each tested row's id."""
        selections = self.select(places)
        rows, y, keys = zip(*self.each(_outline, selections, doing="Listing rows"), strict=True)
        corpus = ShardedCorpus(
            [], 1, self.summary.columns, y=np.concatenate(y), ids=self._ids(rows),
            n_train=self.summary.n_train, shards=self, selections=selections,
            starts=np.array([0, *accumulate(map(len, y))]),
        )  # fmt: skip
        corpus.cache.get(copies_of, lambda: first_places(np.concatenate(keys)))
        return corpus

    def _ids(self, labelled: Sequence[Ints]) -> list[str]:
        """Name the `labelled` rows of each partition. Rows that cannot be tested get no name."""
        first = self.n_training if self.summary.n_test else 0
        table, sizes = self.partitions[first][0], [own.rows for own in self.surveys[first:]]
        starts = accumulate(sizes, initial=0)
        rows = np.concatenate([own + at for own, at in zip(labelled[first:], starts, strict=False)])
        named = self.counted(self.settings)[first:] if table.schema.id is not None else []
        futures = [self.cluster.submit(_ids, own) for own in named]
        ids = list(chain(*self.cluster.gather(futures, "Reading ids")))
        own = table.keeps_ids(len(set(ids) - {""}) == sum(sizes))
        unnamed = [""] * (self.summary.n_train if first else 0)
        return unnamed + [ids[row] if own else str(row + 1) for row in rows.tolist()]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShardedCorpus(Corpus):
    """A corpus whose samples stay on the workers, so `samples` is empty."""

    shards: Shards
    selections: list[Selection]
    starts: Ints  # The first row of each partition, and then the number of rows.

    def training(self, rows: Ints | None = None) -> ShardedTraining:
        own = super().training(rows)
        train = self.shards.training(self._select(own.labelled), self.classes)
        return replace(train, labelled=own.labelled, y=own.y, everything=own.everything)

    def in_parts(
        self, rows: Rows, work: Callable[[Rows], T], counts: Sequence[FeatureSettings] | None = None
    ) -> list[T]:
        given, settings = (work, counts is None), counts[0] if counts else None
        return self.shards.each(
            _on_rows, self._select(rows), *given, doing="Scoring partitions", settings=settings
        )

    def _select(self, rows: Rows) -> list[Selection]:
        rising = np.sort(rows.rows)
        spans = pairwise(np.searchsorted(rising, self.starts))
        return [
            replace(own, places=rising[low:high] - start)
            for own, start, (low, high) in zip(self.selections, self.starts, spans, strict=False)
        ]


def _survey(counted: Counted) -> Survey:
    return counted.survey


def _ids(counted: Counted) -> list[str]:
    return counted.table.read(counted.partition).ids


def _outline(counted: Counted, selection: Selection) -> tuple[Ints, Ints, Ints]:
    rows, y = counted.select(selection)
    return rows, y[rows], counted.keys[rows]


def _sizes(counted: Counted, selection: Selection, n_classes: int) -> Ints:
    rows, y = counted.select(selection)
    return class_sizes(y[rows], n_classes)


def _on_rows(counted: Counted, selection: Selection, work: Callable[[Rows], T], texts: bool) -> T:
    return work(counted.rows(selection, with_texts=texts))
