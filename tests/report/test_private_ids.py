"""Report folders are shared, so their ids hold no contact details."""

import pytest

import sentikit

TEXTS = ["The staff were rude and slow", "The breakfast was lovely and fresh"]
TABLE = {
    "Customer ID": [f"user{row}@mail.example" for row in range(24)],
    "text": [f"{TEXTS[row % 2]} on day {row // 4}" for row in range(24)],
    "label": ["neg", "pos"] * 11 + ["pos", "neg"],
}


def evaluate(table, **options):
    return sentikit.evaluate(table, models=["multinomial-nb"], folds=2, **options)


def written(result, folder):
    result.write_report(folder)
    files = [f for f in folder.rglob("*") if f.suffix in (".md", ".html", ".json", ".csv", ".tex")]
    return "".join(file.read_text(encoding="utf-8") for file in files)


@pytest.mark.parametrize("run", [sentikit.summarise, evaluate])
def test_private_ids_are_masked_unless_the_user_names_their_column(run, tmp_path):
    guessed = written(run(TABLE), tmp_path / "guessed")
    named = written(run(TABLE, id_column="Customer ID"), tmp_path / "named")

    assert "mail.example" not in guessed
    assert "[e-mail] #1" in guessed
    assert "@mail.example" in named
