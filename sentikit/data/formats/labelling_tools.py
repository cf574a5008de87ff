"""The exports of Label Studio and doccano. Only a choice or a rating of a whole text is a label."""

import json
import re
from collections import Counter, defaultdict
from typing import Any

from sentikit.data.cells import as_cell
from sentikit.data.formats.objects import from_records
from sentikit.data.options import Reading
from sentikit.data.table import Format, RawTable

# What Label Studio's CSV and JSON-MIN exports hold beside the data and the answers.
_BOOKKEEPING = {"annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}
_NESTED = re.compile(r"\[\s*+[\[{]|\[\"\[")


def is_task(record: dict[str, Any]) -> bool:
    """Whether a record is a task in Label Studio's full JSON export."""
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def read_tasks(tasks: list[Any], name: str, format: Format, reading: Reading) -> RawTable:
    """Make a row of each task's data, with the commonest answer to each question about it."""
    records, questions, tied = [], set[str](), []
    for row, task in enumerate(tasks):
        record = {"id": task.get("id"), **task["data"]}
        for question, votes in _votes(task["annotations"]).items():
            (answer, most), *others = votes.most_common(2)
            if others and others[0][1] == most:
                answer = ""
                tied.append(row)
            record[question] = answer
            questions.add(question)
        records.append(record)
    table = from_records(records, name, format, reading)
    if len(questions) == 1:
        table.label = table.named_column(questions.pop())
    if tied:
        table.notes.append(
            f"In {name}, the annotators tie, so there is no label: {table.places(tied)}."
        )
    return table


def _votes(annotations: list[Any]) -> dict[str, Counter[str]]:
    """Count the answers to each question. An annotation marked as ground truth overrules others."""
    done = [a for a in annotations if isinstance(a, dict) and not a.get("was_cancelled")]
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        results = annotation.get("result")
        for result in results if isinstance(results, list) else ():
            if isinstance(result, dict) and (answer := _answer(result.get("value"))):
                votes[str(result.get("from_name", "label"))][answer] += 1
    return votes


def _answer(value: Any) -> str:
    """Return the choices or the rating in an annotation, or "" if it is about a span."""
    if isinstance(value, list):
        return next(filter(None, map(_answer, value)), "")
    if not isinstance(value, dict) or "start" in value:
        return ""
    if isinstance(choices := value.get("choices"), list) and choices:
        return as_cell(sorted(choices, key=str) if choices[1:] else choices[0])
    return as_cell(value.get("rating"))


def mark_annotations(table: RawTable, reading: Reading) -> None:
    """Set aside spans and a tool's bookkeeping, and unwrap answers such as [{"rating": 4}]."""
    if table.fixed:
        return
    from_label_studio = "annotation_id" in table.header and "annotator" in table.header
    if from_label_studio:
        table.kinds |= dict.fromkeys(_BOOKKEEPING, "unused")
    if from_label_studio and not reading.predicting:  # `predict` writes the cells back as they are.
        _unwrap_answers(table)
    for name, cells in zip(table.header, table.cells, strict=True):
        first = next((cell for cell in cells[:1000] if cell not in ("", "[]")), "")
        if _NESTED.match(first) and first.endswith("]"):
            table.kinds[name] = "unused"


def _unwrap_answers(table: RawTable) -> None:
    # JSON-MIN gives one choice as a string and several as {"choices": […]}, which is two columns.
    for name in [name for name in table.header if name.endswith(".choices")]:
        at, question = table.header.index(name), name.removesuffix(".choices")
        table.header[at] = question
        if table.header.count(question) > 1:
            del table.header[at]
            several, own = table.cells.pop(at), table.header.index(question)
            table.cells[own] = [a or b for a, b in zip(several, table.cells[own], strict=True)]
    table.cells = [list(map(_unwrapped, cells)) for cells in table.cells]


def _unwrapped(cell: str) -> str:
    try:
        return (_answer(json.loads(cell)) or cell) if cell.startswith(("{", "[{")) else cell
    except (ValueError, RecursionError):
        return cell
