"""A blend that saves time, by asking its slow members only when its first is unsure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sentikit._support.types import Floats, Matrix
from sentikit._support.validation import require
from sentikit.features.corpus import Rows
from sentikit.features.pretrained import Pretrained
from sentikit.model.pipeline import Member, Pipeline


@dataclass(frozen=True, eq=False)
class Cascade(Pipeline):
    """The first member answers alone where its best class leads the next by `sure_lead` or more."""

    sure_lead: float = 0.0

    def _inputs(self, rows: Rows) -> Iterator[tuple[Member, Matrix, Floats]]:
        first, *slow = self.members
        alone = Pipeline((replace(first, share=1.0),))
        ranked = np.sort(alone.scores(rows))
        sure = (ranked[:, -1] - ranked[:, -2] >= self.sure_lead) & ~alone.unrecognised(rows)
        yield first, first.features.transform(rows), np.where(sure, 1.0, first.share)
        for member in slow:
            X = np.zeros((len(rows), member.features.encoder.width))
            X[~sure] = member.features.transform(rows.take(~sure))
            yield member, X, np.where(sure, 0.0, member.share)

    def validate(self, kinds: list[str], n_classes: int) -> None:
        super().validate(kinds, n_classes)
        slow = [member.features for member in self.members[1:]]
        require(all(isinstance(f.encoder, Pretrained) and not f.steps for f in slow), "cascade")
        require(self.sure_lead >= 0, "cascade")
