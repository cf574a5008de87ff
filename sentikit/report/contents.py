"""The bytes of every file of a report."""

import json
from collections.abc import Iterable, Iterator
from io import StringIO

from sentikit._io.escape import visible
from sentikit._io.rows import Block, write_block
from sentikit._io.tables import TextTable
from sentikit.evaluation.evaluation import Evaluation
from sentikit.report import latex, markdown
from sentikit.report.blocks import Chart, Listing
from sentikit.report.sections import compose
from sentikit.report.sheet import house_style
from sentikit.report.subject import Subject
from sentikit.training.learner import reproducibly


def contents(subject: Subject) -> dict[str, bytes]:
    """Return each file by its path in the folder."""
    files: dict[str, bytes] = {}
    with house_style(), reproducibly():
        blocks = list(compose(subject))
        for block in blocks:
            if isinstance(block, Chart):
                drawn = block.sheet.files()
                files |= {f"figures/{block.name}.{kind}": drawn[kind] for kind in drawn}
            elif isinstance(block, Listing):
                files[f"tables/{block.name}.csv"] = _table_csv(block.table)
                files[f"tables/{block.name}.tex"] = latex.tabular(block.table).encode()
    results = json.dumps(subject.results.to_dict(), indent=2, allow_nan=False) + "\n"
    return {
        "report.md": markdown.page(blocks).encode(),
        "results.json": results.encode(),
        "predictions.csv": _csv(_predictions(subject.results), header=True),
        **files,
    }


def _predictions(results: Evaluation) -> Iterator[Block]:
    size, truth = len(results.ids), results._named(results.truth)
    shared: Block = {
        "id": results.ids,
        "fold": (results.split.fold + 1).tolist(),
        "truth": truth,
    }
    for outcome in results.models.values():
        scores = outcome.scores
        yield {
            **shared,
            "model": [outcome.id] * size,
            "prediction": results._named(outcome.predicted),
            **{
                f"score:{label}": [None] * size if scores is None else scores[:, c].tolist()
                for c, label in enumerate(results.labels)
            },
        }


def _table_csv(table: TextTable) -> bytes:
    """The header goes as a row, since two columns may share a name."""
    columns = enumerate(zip(table.header, *table.rows, strict=True))
    return _csv([{str(j): list(map(visible, cells)) for j, cells in columns}], header=False)


def _csv(blocks: Iterable[Block], *, header: bool) -> bytes:
    file = StringIO(newline="")
    for number, block in enumerate(blocks):
        write_block(file, block, ",", header=header and not number)
    text = file.getvalue()  # Without the mark of utf-8-sig, Excel assumes the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")
