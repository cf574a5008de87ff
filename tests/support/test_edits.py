"""What a user has typed into an output is never lost."""

import pytest
from openpyxl import load_workbook

import sentikit

TEXTS = ["A delight from start to finish", "Dull and far too long"]


def test_verdicts_typed_into_an_audit_survive_running_it_again(reviews, tmp_path):
    path = tmp_path / "suspects.xlsx"
    for _ in range(2):  # Unchanged, it is replaced.
        sentikit.audit(reviews, model="multinomial-nb", output=path)
    book = load_workbook(path)
    book.active.cell(2, book.active.max_column, "pos")
    book.save(path)
    edited = path.read_bytes()

    with pytest.raises(sentikit.InputError, match="changed since sentikit wrote it"):
        sentikit.audit(reviews, model="multinomial-nb", output=path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [edited]


def test_an_edited_csv_file_is_refused_until_it_is_deleted(tmp_path):
    sentikit.predict(TEXTS, output=(path := tmp_path / "out.csv"))
    written = path.read_text()
    path.write_text(written.replace("neg", "pos"))
    with pytest.raises(sentikit.InputError, match="changed since"):
        sentikit.predict(TEXTS, output=path)

    path.unlink()
    sentikit.predict(TEXTS, output=path)
    assert path.read_text() == written


def test_a_file_of_which_there_is_no_record_is_kept_once_as_a_backup(tmp_path):
    (path := tmp_path / "out.csv").write_text("from another machine")
    (tmp_path / "out.backup-1.csv").write_text("older")
    for texts in (TEXTS, TEXTS[:1]):
        sentikit.predict(texts, output=path)

    assert len(path.read_text().splitlines()) == 2
    assert sorted(each.read_text() for each in tmp_path.glob("out.*.csv")) == [
        "from another machine",
        "older",
    ]


def test_a_read_only_file_is_not_replaced(tmp_path):
    sentikit.predict(TEXTS, output=(path := tmp_path / "out.csv"))
    sentikit.load_model().save(model := tmp_path / "model.sentikit")
    for each in (path, model):
        each.chmod(0o444)

    with pytest.raises(sentikit.InputError, match="read-only"):
        sentikit.predict(TEXTS[:1], output=path)
    with pytest.raises(sentikit.InputError, match="read-only"):
        sentikit.load_model().save(model)
    assert len(path.read_text().splitlines()) == 3
