"""`predict`, over shards: one file of answers for each partition, in a folder made whole or not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, Unpack

from sentikit._support.files import staging, writing
from sentikit._support.progress import tell
from sentikit._support.types import Block
from sentikit._support.validation import check_settings
from sentikit.data.names import is_table_file
from sentikit.data.options import Reading, ReadingOptions
from sentikit.distributed.cluster import working
from sentikit.distributed.partitions import Partition
from sentikit.distributed.shard_table import ShardTable, Survey, find_files, open_table
from sentikit.errors import InputError, require_choice, some
from sentikit.model.accepting import require_only_reading
from sentikit.model.answers import as_rows, column_names
from sentikit.model.declining import Reason, count_reasons, declined_notes
from sentikit.model.model import Model
from sentikit.model.opening import load_model
from sentikit.output.text_rows import DELIMITERS, JSON_LINES, note_guarded, write_in_place

if TYPE_CHECKING:
    from distributed import Client

_Counts: TypeAlias = tuple[int, Counter[Reason]]  # Cells guarded against formulas; rows declined.


def predict_shards(
    data: str | PathLike[str],
    model: Model | str | PathLike[str] | None,
    output: str | PathLike[str],
    *,
    client: "Client",
    format: str | None = None,
    neutral: bool | None = None,
    probabilities: bool = False,
    columns: Sequence[str] | None = None,
    abstain: float | None = None,
    explain: bool = False,
    **options: Unpack[ReadingOptions],
) -> list[Path]:
    """Label a file, folder or glob of shards on a Dask cluster. Return the files written, in order.

    Parameters
    ----------
    output
        A new or empty folder. It gets one file for each partition.
    format
        "csv", "tsv" or "jsonl". By default, that of the folder's own ending, or else "csv".
    client
        A `distributed.Client`, whose workers see `data` and `output` at the same paths.

    The rest is as for `predict`.
    """
    check_settings(abstain=abstain or 0)
    folder = Path(output)
    format = format or _format_of(folder)
    require_choice("format", format, ("csv", "tsv", "jsonl"))
    require_only_reading(options, data)
    chosen, loaded = column_names(columns), load_model(model, neutral=neutral)
    if not loaded._takes_text:
        raise InputError(
            f"This model takes the columns {some(c.name for c in loaded.columns)}, not one text.",
            fix="Leave out --scheduler.",
        )
    reading = Reading(**options, like=loaded.columns, predicting=True)
    files = find_files(data, reading)

    def label(partition: Partition, first: int, path: Path, model: Model) -> _Counts:
        """On a worker, write the answers for one partition, whose first row is number `first`."""
        rows = table.read(partition)
        ids = rows.ids if has_ids else [str(first + row) for row in range(len(rows))]
        rows = replace(rows, ids=ids, table=None if rows.table and rows.table.fixed else rows.table)
        answers = model.answer(rows.samples, abstain=abstain, explain=explain, jobs=1)
        block = as_rows(rows, answers, keep_input=True, probabilities=probabilities, columns=chosen)
        return _write(path, block, folder), count_reasons(answers.no_label_because)

    with _building(folder) as scratch, working(client) as cluster:
        table, partitions = open_table(cluster, files.train, files.name, reading)[:2]
        surveys = cluster.each("Checking partitions", _survey, zip(partitions), table)
        tell(files.notes + table.notes(surveys))
        has_ids = table.keeps_ids(all(own.has_ids for own in surveys))
        digits = max(5, len(str(len(partitions))))
        names = [f"part-{number:0{digits}}.{format}" for number in range(len(partitions))]
        firsts = accumulate((own.rows for own in surveys), initial=1)
        tasks = zip(partitions, firsts, map(scratch.joinpath, names), strict=False)
        done = cluster.each("Labelling partitions", label, tasks, loaded)
        note_guarded(sum(guarded for guarded, _ in done))
        tell(declined_notes(sum((declined for _, declined in done), Counter[Reason]())))
    return [folder / name for name in names]


def _format_of(folder: Path) -> str:
    ending = folder.suffix.lower()
    if is_table_file(folder.name) and ending not in (*DELIMITERS, *JSON_LINES):
        raise InputError(
            f"Writing {ending} does not work with --scheduler, which writes shards of plain CSV, "
            "TSV or JSON Lines.",
            fix="Leave out one of the two.",
        )
    if ending in JSON_LINES:
        return "jsonl"
    return "tsv" if ending == ".tsv" else "csv"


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
        yield scratch
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rmdir()
        scratch.rename(target)


def _survey(partition: Partition, table: ShardTable) -> Survey:
    return table.survey(table.read(partition))


def _write(path: Path, block: Block, folder: Path) -> int:
    """Make no folder, so that a worker leaves nothing if the client has given up meanwhile."""
    if not path.parent.is_dir():
        raise InputError(
            f"A worker cannot see the folder {folder.absolute().parent}.",
            fix="Write to a file system that the client and all the workers share.",
        )
    with writing(folder):
        return write_in_place(path, [block], path.suffix)
