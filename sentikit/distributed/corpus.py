"""Labelled shards, tokenised once on the workers, and the fitting of a learner to them."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from sentikit._support.progress import tell
from sentikit._support.types import Floats, Ints
from sentikit.data.schema.classes import relabel_rules
from sentikit.data.summary import DataSummary
from sentikit.distributed.blocks import Blocks, encode
from sentikit.distributed.cluster import Future, Workers
from sentikit.distributed.counted import Counted, count
from sentikit.distributed.labelling import Labelling, take_census
from sentikit.distributed.solvers import SOLVERS, Learned, ShardedTraining
from sentikit.distributed.source import PartitionedTable, Survey
from sentikit.distributed.tally import Tally, collect, sum_buckets
from sentikit.features.chain import Features
from sentikit.features.settings import FeatureSettings
from sentikit.features.steps import Keep
from sentikit.features.terms import terms_from_frequency
from sentikit.learners.classifier import ClassifierLearner
from sentikit.learners.learner import Learner, reproducibly
from sentikit.model.pipeline import Diagnostics, HeldOut, Member, Pipeline
from sentikit.text.vocabulary import Vocabulary

_HELD_OUT_SLACK = 100  # A fit that is only for calibration may stop this much sooner.


@dataclass(frozen=True, eq=False)
class Fitted:
    """A pipeline, and where its search ended. `vocabulary` names the columns of its matrix."""

    pipeline: Pipeline
    vocabulary: Vocabulary
    learned: Learned


class ShardedCorpus:
    """The partitions of `source`, counted as `settings` say."""

    def __init__(
        self, cluster: Workers, source: PartitionedTable, settings: FeatureSettings,
        redacted: bool = False,
    ) -> None:  # fmt: skip
        self.cluster, self.source, self.settings = cluster, source, settings
        self.counted: list[Future] = []
        surveys = []
        for number, partition in enumerate(source.partitions):
            how = source.reader, settings, redacted
            self.counted.append(cluster.submit(count, number, partition, *how))
            surveys.append(cluster.submit(_survey, self.counted[-1], urgency=1))
        found = cluster.gather(surveys, "Tokenising partitions")
        self.census = take_census(source.reader, [survey for survey, _ in found])
        self.n_terms = sum(n_terms for _, n_terms in found)

    def summary(self) -> DataSummary:
        """Describe the data."""
        reader, classes = self.source.reader, self.census.classes
        return DataSummary(
            reader.name, f"{len(self.counted):,} partitions of {reader.description}",
            reader.schema.columns, classes, n_train=sum(classes.values()),
            n_unlabelled=self.census.unlabelled,
            reading={"relabel": rules} if (rules := relabel_rules(reader.reading)) else {},
        )  # fmt: skip

    def as_labelled(self) -> Labelling:
        """Return the task of telling apart the classes as they stand, and show the notes."""
        tell(self.census.notes)
        places = {label: place for place, label in enumerate(self.census.classes)}
        return Labelling(tuple(places), self.census.codes(places))


class Trainer:
    """A corpus with its labels settled and its terms tallied, to which learners can be fitted."""

    def __init__(self, corpus: ShardedCorpus, labelling: Labelling) -> None:
        self.cluster, self.counted = corpus.cluster, corpus.counted
        self.labelling = labelling
        self.buckets, self._sizes = sum_buckets(
            self.cluster, self.counted, labelling, corpus.n_terms
        )

    def sizes(self, *, hold_out: bool = False) -> Ints:
        """Return the rows of each class; to `hold_out` is to leave out the sample."""
        rest, sample = np.split(self._sizes, 2)
        return np.asarray(rest if hold_out else rest + sample)

    def features(
        self, settings: FeatureSettings, *, hold_out: bool = False
    ) -> tuple[Features, Tally]:
        """Learn the features. Also return the counts of those that reach the model."""
        sizes = self.sizes(hold_out=hold_out)
        tally = collect(self.cluster, self.buckets, settings, sizes, hold_out)
        terms = terms_from_frequency(tally.vocabulary, tally.frequency, int(sizes.sum()), settings)
        if settings.keep is None or settings.keep >= terms.width:
            return Features(terms), tally
        best = tally.best(settings, sizes)
        return Features(terms, (Keep(best),)), tally.subset(best)

    def fit(
        self, learner: Learner, *, hold_out: bool = False, near: Fitted | None = None
    ) -> Fitted:
        """Fit `learner`. A search starts from the fit `near`, if there is one."""
        assert isinstance(learner, ClassifierLearner)  # As check_distributable requires.
        classes, settings = self.labelling.classes, learner.features
        features, tally = self.features(settings, hold_out=hold_out)
        width = len(tally.vocabulary)
        start = np.zeros((width + 1, len(classes) if len(classes) > 2 else 1))
        if near is not None and near.learned.theta is not None:
            places = near.vocabulary.places_of(tally.vocabulary)
            kept = np.append(places[places >= 0], -1)
            start[np.append(places >= 0, True)] = near.learned.theta[kept]
        train = ShardedTraining(
            classes, self.sizes(hold_out=hold_out).astype(float), tally.documents.astype(float),
            settings.weight == "presence", partial(self._encode, features, hold_out), start,
            slack=_HELD_OUT_SLACK if hold_out else 1,
        )  # fmt: skip
        with reproducibly():
            model = learner.classifier()
            learned = SOLVERS[learner.spec.name](model, train)
        pipeline = Pipeline(
            (Member(features, learned.scorer),),
            temperature=1.0 if model.gives_probabilities(len(classes)) else None,
            diagnostics=Diagnostics(width, learned.history),
        )
        return Fitted(pipeline, tally.vocabulary, learned)

    def score_sample(self, pipeline: Pipeline) -> HeldOut:
        """Return the answers of `pipeline` for the sample's rows."""
        given = self.cluster.share(pipeline), self.labelling
        futures = [self.cluster.submit(_score_sample, own, *given) for own in self.counted]
        parts = zip(*self.cluster.gather(futures, "Calibrating"), strict=True)
        return HeldOut(*map(np.concatenate, parts))

    def _encode(self, features: Features, hold_out: bool) -> Blocks:
        given = self.cluster.share(features), self.labelling, hold_out
        futures = [self.cluster.submit(encode, own, *given) for own in self.counted]
        self.cluster.wait(futures, "Weighing partitions")
        return Blocks(self.cluster, futures)


def _survey(counted: Counted) -> tuple[Survey, int]:
    return counted.survey, len(counted.grams)


def _score_sample(
    counted: Counted, pipeline: Pipeline, labelling: Labelling
) -> tuple[Ints, Floats, Ints]:
    y, held = labelling.of(counted)
    rows = counted.rows(np.flatnonzero(held))
    scores = pipeline.scores(rows)
    return y[held], scores, pipeline.decide(rows, scores)
