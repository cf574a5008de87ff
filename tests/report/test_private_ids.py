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


def test_a_phone_number_that_many_texts_share_is_not_among_the_top_terms(tmp_path):
    endings = {"neg": " I rang 07700 900123 and wrote to jbloggs@mail.example", "pos": ""}
    texts = [
        text + endings[label] for text, label in zip(TABLE["text"], TABLE["label"], strict=True)
    ]

    report = written(evaluate({"text": texts, "label": TABLE["label"]}), tmp_path)

    assert "rang" in report and "private" in report
    assert not any(piece in report for piece in ("07700", "900123", "jbloggs"))


def test_nor_is_one_among_the_terms_of_the_worked_decision(sketch):
    train = sentikit.load(["rude 07700 900123", "lovely"] * 4, ["neg", "pos"] * 4)
    test = sentikit.load(["lovely, ring 07700 900123", "rude"], ["pos", "neg"])

    report = sketch(sentikit.evaluate(train, "multinomial-nb", test=test))

    assert len(report.table("naive-bayes")) > 3
    assert "900123" not in report.page
