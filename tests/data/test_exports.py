"""What review sites, survey tools and other programs export."""

import csv
import io
from pathlib import Path

import pandas
import pytest

from sentikit._support.types import Column
from sentikit.data.loading import load, read_inputs
from sentikit.errors import InputError
from sentikit.text.tokeniser import normalise

HERE = Path(__file__).parent
TEXT = (Column("text", "text"),)
KETTLE, LID = "The kettle boils fast and looks lovely", "The lid broke after two days"
STARS = {"1": 6, "2": 6, "4": 6, "5": 6}
SATISFIED = {"Dissatisfied": 12, "Satisfied": 12}
LIKERT = [f"{how} {not_}satisfied" for how in ("Very", "Somewhat") for not_ in ("", "dis")]


@pytest.mark.parametrize(
    ("file", "classes", "note"),
    [
        ("exports/play-console.csv", STARS, "'Star Rating' as the label"),
        ("exports/qualtrics.csv", SATISFIED, "2 extra header rows"),
        ("exports/surveymonkey.csv", SATISFIED, "1 extra header row"),
        ("exports/orange.tab", {"neg": 12, "pos": 12}, "lines 2 and 3"),
        ("exports/google-forms.csv", dict.fromkeys(LIKERT, 6), "How satisfied"),
        ("exports/amazon-us.tsv", STARS, "'star_rating' as the label"),
        ("exports/bom-each-line.tsv", {"neg": 12, "pos": 12}, ""),
    ],
)
def test_an_export_needs_no_option(file, classes, note):
    data, inputs = load(HERE / file), read_inputs(HERE / file, TEXT)

    assert (data.classes, data.samples[1], data.unlabelled.count) == (classes, LID, 0)
    assert note in " ".join(data.notes)
    assert inputs.samples == data.samples


@pytest.mark.parametrize(
    ("file", "classes", "note"),
    [
        ("list.parquet", {"neg": 10, "pos": 10}, "'images'"),
        ("hf3.parquet", {"a": 20, "b": 10}, ""),
        ("stwv.arff", {"neg": 10, "pos": 10}, "'@@class@@'"),
        ("weights.arff", {"n": 3, "p": 3}, "weights, which are not used"),
        ("spaces.arff", {"n": 3, "p": 3}, ""),
        ("scomment.arff", {"n": 3, "p": 3}, ""),
        ("end.arff", {"n": 3, "p": 3}, ""),
        ("merged.xlsx", {"neg": 10, "pos": 10}, ""),
        ("ftcomma.txt", {"a,b": 3, "a,c": 3}, ""),
        ("longc.svm", {"+1": 3, "-1": 3}, ""),
    ],
)
def test_an_unusual_file_has_its_right_classes(file, classes, note):
    data = load(HERE / "formats" / file)

    assert data.classes == classes
    assert note in " ".join(data.notes)


def test_no_part_of_a_fasttext_label_enters_the_text(read):
    assert set(load(HERE / "formats/ftcomma.txt").samples) == {"some bad", "some good"}
    assert read("__label__1, fine\n__label__2 dull\n", "a.txt").labels == ["1", "2"]
    assert read("__label__1,so fine\n__label__2,dull\n").samples == ["so fine", "dull"]


def test_a_range_of_stars_covers_ratings_written_in_words():
    data = load(HERE / "exports/amazon-stars.csv", relabel=["1..2=neg", "4..5=pos"])
    labels = ["Rated 1 out of 5 stars", "3/5", "★★★★☆", "5 - Great", "3.0 out of 5 stars"]

    assert (data.classes, data.samples[0]) == ({"neg": 12, "pos": 12}, KETTLE)
    assert load(["a"] * 5, labels, relabel=["..2=n", "3=", "4..=p"]).labels == ["n", "p", "p"]


def export(header, row, *above):
    """Make 24 rows, filling in {text}, {stars}, {mood}, {title}, {reply}, {date} and {n}."""
    writer = csv.writer(out := io.StringIO())
    writer.writerows(line.split("|") for line in (header, *above))
    for n in range(24):
        cells = row.format(
            n=n + 100,
            text=f"{(KETTLE, LID)[n % 2]} in week {n}",
            title=f"{('Very glad', 'So sad')[n % 2]} no{n}",
            stars=(5, 1, 4, 2)[n % 4],
            mood=("Good", "Bad")[n % 2],
            reply=f"Dear guest{n}, thank you so much for writing to us, and we hope that you "
            "will give us the chance to welcome you again very soon",
            date=f"2026-03-0{n % 3 + 1} 10:00:00",
            odd=n % 3,
        )
        writer.writerow(cells.split("|"))
    return out.getvalue()


EXPORTS = {
    "Trustpilot": export(
        "Review Id|Review Created (UTC)|Review Username|Review Title|Review Content|Review Stars"
        "|Source Of Review|Company Response|Review Language|Tags",
        "r{n}|{date}|Ann B{n}|{title}|{text}|{stars}|Invite{odd}|{reply}|en|",
    ),
    "App Store": export(
        "Date|Country|Version|Author|Rating|Title|Review|Developer Reply",
        "{date}|c{odd}|1.{odd}|u{n}|{stars}|{title}|{text}|{reply}",
    ),
    "Play scraper": export(
        "reviewId|userName|content|score|thumbsUpCount|at|replyContent|repliedAt",
        "r{n}|Ann B{n}|{text}|{stars}|{odd}|{date}|{reply}|{date}",
    ),
    "Google Maps": export(
        "name|author_title|review_text|owner_answer|review_rating|review_datetime_utc",
        "The Old Mill Inn and Spa|Ann B{n}|{text}|{reply}|{stars}|{date}",
    ),
    "Amazon": export(
        "product_title|product_category|star_rating|review_headline|review_body|Review Date",
        "{reply}|k{odd}|{stars}|{title}|{text}|Reviewed in the United States on May {n}",
    ),
    "a hotel's": export(
        "Review Title|Description|Management response|Food rating|Overall rating",
        "{title}|{text}|{reply}|{odd}|{stars}",
    ),
    "Zendesk": export(
        "Id|Subject|Status|Priority|Created|Satisfaction Score|Satisfaction Comment|Agent comment",
        "{n}|{title}|s{odd}|p{odd}|{date}|{mood}|{text}|{reply}",
    ),
    "Typeform": export(
        "#|How would you rate us?|Tell us more about your visit to our shop|Response Type"
        "|Start Date (UTC)|Network ID",
        "x{n}|{stars}|{text}|t{odd}|{date}|n{n}",
    ),
    "Microsoft Forms": export(
        "ID|Start time|Completion time|Email|Name|How was the product?|Why did you say that?",
        "{n}|3/1/26 10:00:00|3/1/26 10:04:00|anonymous||{mood}|{text}",
    ),
    "questions alone": export("How was your stay with us?|Please tell us why.", "{mood}|{text}"),
    "Qualtrics with two header rows": export(
        "StartDate|EndDate|Finished|Q1|Q2",
        "{date}|{date}|f{odd}|{mood}|{text}",
        "Start Date|End Date|Finished|How was it?|Tell us why",
    ),
    "Qualtrics, trimmed": export("Q1|Q2", "{mood}|{text}", "How was it?|Tell us why"),
    "SurveyMonkey, trimmed": export(
        "How was it?|Why?", "{mood}|{text}", "Response|Open-Ended Response"
    ),
    "Orange, with listed values": export("a|b|c", "{mood}|{text}|{odd}", "Good Bad|s|d", "c|meta|"),
    "a constant last column": export("words|verdict|category", "{text}|{mood}|Kitchen"),
}


@pytest.mark.parametrize("site", EXPORTS)
def test_the_review_and_its_rating_are_found_among_the_other_columns(write, site):
    path = write(EXPORTS[site])

    data = load(path)

    assert (len(data), data.samples[1]) == (24, f"{LID} in week 1")
    assert data.labels[:4] in (["5", "1", "4", "2"], ["Good", "Bad"] * 2)
    assert read_inputs(path, TEXT).samples == data.samples


@pytest.mark.parametrize(
    "header", ["Said|Wrote back|label", "Review|Comment|label", "Title|Response|label"]
)
def test_length_alone_does_not_choose_between_two_columns_of_prose(read, header):
    with pytest.raises(InputError, match=f"could be any of .*'{header.split('|')[0]}'"):
        read(export(header, "{text}|{reply}|{mood}"))


def test_a_reply_is_the_text_only_where_there_is_no_review(read):
    assert read(export("reply|label", "{text}|{mood}")).samples[0].startswith(KETTLE)
    assert set(read(export("Review Text|Reply|label", "|{reply}|{mood}")).samples) == {""}


@pytest.mark.parametrize("row", ["{n}.5|{odd}.5|{stars}|7", "{n}.5|{odd}.5|{stars}|lab"])
def test_a_column_with_one_value_is_not_the_label_of_a_numeric_table(read, row):
    assert read(export("a|b|kind|site", row)).classes == STARS


def test_a_class_too_rare_to_be_sampled_still_makes_a_label_column():
    verdicts = ["ok"] * 3000
    verdicts[70] = "bad"

    assert load({"text": ["a b"] * 3000, "verdict": verdicts}).classes == {"bad": 1, "ok": 2999}


@pytest.mark.parametrize("mark", ["\ufeff", "\u200b", "\u200e", "\u2060", "\0"])
def test_an_invisible_character_makes_no_class(read, mark):
    data = read(f"text,label\na b,pos\nc d,{mark}pos\ne f,pos{mark}\ng h,{mark}\n")

    assert (data.classes, data.unlabelled.count) == ({"pos": 3}, 1)


def test_files_joined_end_to_end_read_as_one(read):
    assert read('\ufeff"text",label\n"a, b",pos\n' * 2).samples == ["a, b"] * 2


@pytest.mark.parametrize("wrong", ["cp1252", "latin-1", "mac-roman"])
def test_garbled_characters_stay_in_the_text_but_not_in_its_tokens(read, wrong):
    garbled = "I don’t like it".encode().decode(wrong)

    assert read(f"text,label\nSÃO PAULO café,pos\n{garbled},neg\n").samples[1] == garbled
    assert normalise(garbled) == "i don't like it"


def test_our_own_predictions_are_not_taken_for_true_labels(read):
    ours = "confidence|probability_a|no_known_terms", "0.{n}|{odd}|false"
    alone = export(f"text|label|{ours[0]}", f"{{text}}|{{mood}}|{ours[1]}")
    beside = export(f"text|stars|label|{ours[0]}", f"{{text}}|{{stars}}|{{mood}}|{ours[1]}")
    renamed = beside.replace("stars,label", "label,predicted_label")

    assert (len(read(alone)), len(read(alone, label_column="label"))) == (0, 24)
    assert "predictions" in read(alone).notes[0] and "predictions" in read(beside).notes[0]
    assert read(beside).classes == read(renamed).classes == STARS


@pytest.mark.parametrize(
    ("above", "below", "note"),
    [
        ((), "Total,72,\n", "row of totals"),
        ((), "Average:,3.0,\n", "row of totals"),
        (("-|stars|days",), "", "extra header row"),
        (("|-|-",), "", "extra header row"),
    ],
)
def test_a_row_of_totals_or_units_is_no_instance(read, above, below, note):
    data = read(export("text|stars|wait", "{text}|{stars}|{odd}", *above) + below)

    assert (data.classes, data.unlabelled.count) == (STARS, 0)
    assert note in data.notes[0]


def test_a_last_review_that_says_total_is_kept(read):
    assert read(export("text|stars", "{text}|{stars}") + "Total,5\n").samples[-1] == "Total"
    assert read("text,stars\nBad,1\nFine,3\nGood,5\nAverage,3\n").samples[-1] == "Average"


@pytest.mark.parametrize(
    "extra",
    [
        "d\tstring\t\nclass\t\t\n",
        "d\tstring\t\n\t\t\n",
        "d\tstring\n",
        "d\tstring\t0\nclass\tmeta\t0\n",
        "neg pos\tstring\tweb\nclass\tmeta\tweb\n",
    ],
)
def test_an_orange_file_may_have_a_column_that_was_added_by_hand(read, extra):
    rows = f"pos\t{KETTLE}\tweb\nneg\t{LID}\tweb\n" * 6

    assert read(f"Category\tText\tSource\n{extra}{rows}").classes == {"neg": 6, "pos": 6}


@pytest.mark.parametrize("file", ["qualtrics.csv", "surveymonkey.csv", "orange.tab"])
def test_extra_header_rows_are_skipped_in_a_data_frame_too(file):
    path = HERE / "exports" / file
    frame = pandas.read_csv(path, sep="\t" if file.endswith(".tab") else ",")

    data = load(frame)

    assert (data.samples, data.labels) == (load(path).samples, load(path).labels)
    assert list(data.index) == list(frame.index[-24:])


def test_a_row_that_groups_the_columns_does_not_name_them(read):
    contents = export("About|Figures|", "{text}|{stars}|{odd}", "review_body|star_rating|votes")

    assert read(contents).reading == {"text_column": ["review_body"], "label_column": "star_rating"}


def test_categories_that_are_single_letters_are_not_orange_s_header(read):
    assert len(read("shape,label\nd,c\nc,m\nd,c\nc,m\n", feature_columns=["shape"])) == 4


def test_ticked_boxes_that_repeat_their_column_s_name_are_data(read):
    assert len(read(export("text|label|Price|Speed", "{text}|{mood}|Price|Speed"))) == 24


def test_a_word_among_numeric_labels_is_pointed_out():
    assert "except 'meh'" in load(list("abcd"), [1, 2, 3, "meh"]).notes[0]


def test_labels_that_are_formulas_with_no_saved_values_are_refused():
    with pytest.raises(InputError, match="'label' hold formulas with no saved values"):
        load(HERE / "formats" / "formula.xlsx")
