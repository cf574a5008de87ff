"""`predict`, over shards: one file of answers for each partition, in a folder made whole or not."""

import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from sentikit._support.files import remove_abandoned, staging, writing
from sentikit._support.progress import tell
from sentikit.data.dataset import Dataset
from sentikit.data.options import Reading
from sentikit.distributed.cluster import working
from sentikit.distributed.partitions import Partition
from sentikit.distributed.shard_files import find_files
from sentikit.distributed.shard_table import ShardTable, Survey, open_table
from sentikit.errors import InputError, some
from sentikit.model.answers import as_rows
from sentikit.model.declining import Reason, count_reasons, declined_notes
from sentikit.model.model import Model
from sentikit.output.destination import write_rows
from sentikit.output.text_rows import note_guarded

_OPEN = ".open"  # This file stands in the scratch folder for as long as answers are wanted.


@dataclass(frozen=True)
class Request:
    """What to write."""

    folder: Path
    suffix: str
    abstain: float | None
    explain: bool
    probabilities: bool
    columns: tuple[str, ...]


def predict_all(
    client: Any, model: Model, data: Any, reading: Reading, request: Request
) -> list[Path]:
    """Check every row and number it, then label them all. Return the files, in order."""
    columns = model.columns
    if [column.kind for column in columns] != ["text"]:
        raise InputError(
            f"This model takes the columns {some(c.name for c in columns)}, not one text.",
            fix="Leave out --scheduler.",
        )
    files = find_files(data, reading)
    with _building(request.folder) as scratch, working(client) as cluster:
        table, partitions = open_table(cluster, files.train, files.name, reading)
        checks = [cluster.submit(_survey, partition, table) for partition in partitions]
        surveys = cluster.gather(checks, "Checking partitions")
        tell(files.notes + table.notes(surveys))
        numbered = not table.keeps_ids(all(own.has_ids for own in surveys))

        digits, shared = max(5, len(str(len(partitions)))), cluster.share(model)
        names = [f"part-{number:0{digits}}{request.suffix}" for number in range(len(partitions))]
        firsts = accumulate((own.rows for own in surveys), initial=1)
        given = table, shared, request
        futures = [
            cluster.submit(_predict, partition, *given, first if numbered else None, scratch / name)
            for partition, first, name in zip(partitions, firsts, names, strict=False)
        ]
        done = cluster.gather(futures, "Labelling partitions")
        note_guarded(sum(guarded for guarded, _ in done))
        tell(declined_notes(sum((declined for _, declined in done), Counter[Reason]())))
    return [request.folder / name for name in names]


@contextmanager
def _building(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, which becomes `folder` if all goes well."""
    with writing(folder):
        target = folder.resolve()
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(
                f"{folder} already exists, and old shards must not mix with new ones.",
                fix="Name a new or an empty folder.",
            )
    with writing(folder), staging(target.parent) as scratch:
        (scratch / _OPEN).touch()
        try:
            yield scratch
        finally:
            (scratch / _OPEN).unlink()
        remove_abandoned(scratch)  # What a worker left if it died as it wrote.
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rmdir()
        scratch.rename(target)


def _survey(partition: Partition, table: ShardTable) -> Survey:
    return table.read(partition).survey


def _predict(
    partition: Partition, table: ShardTable, model: Model, request: Request,
    first: int | None, path: Path,
) -> tuple[int, Counter[Reason]]:  # fmt: skip
    """Write the answers to `path`. Count the cells guarded against formulas, and the rows declined.

    The ids count from `first`, or are the table's own.
    """
    rows = table.read(partition)
    ids = rows.ids if first is None else [str(first + row) for row in range(len(rows.texts))]
    inputs = Dataset(
        rows.texts, [""] * len(ids), ids, table=None if rows.table.fixed else rows.table
    )
    answers = model.answer(rows.texts, abstain=request.abstain, explain=request.explain, jobs=1)
    block = as_rows(
        inputs,
        answers,
        keep_input=True,
        probabilities=request.probabilities,
        columns=request.columns,
    )
    with _adding_to(path.parent, request.folder):
        return write_rows(path, [block]), count_reasons(answers.no_label_because)


@contextmanager
def _adding_to(scratch: Path, folder: Path) -> Iterator[None]:
    """Let a worker write in `scratch`. If the client gives up meanwhile, leave nothing."""
    if not (scratch / _OPEN).exists():
        raise InputError(
            f"A worker cannot see the folder {folder.absolute().parent}.",
            fix="Write to a file system that the client and all the workers share.",
        )
    try:
        yield
    finally:
        if not (scratch / _OPEN).exists():
            shutil.rmtree(scratch, ignore_errors=True)
            with suppress(OSError):  # Writing may have made the staging folder again.
                scratch.parent.rmdir()
