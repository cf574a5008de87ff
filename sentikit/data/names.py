"""What the names of columns, files and folders usually mean."""

import re
import unicodedata

_INVISIBLE = re.compile("[\0\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\xad]")
_JOINERS = re.compile("[\u200c\u200d\ufe0f]")  # Invisible, but needed by some scripts.
QUESTION_CODE = re.compile(r"Q(ID)?\d+([._#]\w+)*")  # As Qualtrics names a question's column.


def name_key(name: str) -> str:
    """Normalise a name, so that its spellings compare equal."""
    return " ".join(
        unicodedata.normalize("NFKC", _JOINERS.sub("", visible_part(name))).casefold().split()
    )


def visible_part(name: str) -> str:
    """Remove NULs, byte-order marks, zero-width spaces, soft hyphens and marks of direction."""
    return _INVISIBLE.sub("", name)


def column_number(name: str) -> int | None:
    """Return 3 for "column 3", the name of a column that had no name in its file."""
    return int(found[1]) if (found := re.fullmatch(r"column (\d{1,9})", name)) else None


def words(name: str) -> list[str]:
    """Split a name into its words.

    >>> words("labeledTrainData_2.tsv")
    ['labeled', 'train', 'data', '2', 'tsv']
    """
    return re.findall(r"[^\W_]+", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])))


def _word_set(names: str) -> frozenset[str]:
    return frozenset(name_key(names).split())


TEXT = _word_set(
    """text texts review reviews sentence sentences tweet tweets comment comments content body
    message document phrase feedback post utterance opinion texte avis commentaire critique texto
    reseña comentario comentário opinión opinião frase testo recensione commento kommentar
    rezension satz tekst recensie opinia recenzja yorum metin ulasan teks текст отзыв комментарий
    відгук κείμενο نص النص 文本 评论 評論 内容 テキスト レビュー 本文 텍스트 리뷰"""
)
ABOUT_REVIEW = TEXT | _word_set("of your customer user")  # As in `Title of your review`.
LABEL = _word_set(
    """label labels sentiment class target polarity voted_up classe étiquette polarité etiqueta
    clase sentimiento polaridad rótulo sentimento polaridade etichetta klasse stimmung etykieta
    klasa etiket duygu sınıf sentimen метка класс тональность κλάση تصنيف 标签 標籤 情感 类别
    ラベル 感情 레이블 라벨 감정"""
)
# These mark the label only if no column has a name from LABEL.
WEAK_LABEL = _word_set(
    """rating ratings stars star score category categories emotion emotions tag tags liked
    recommended overall outcome species variety diagnosis survived truth gold y note nota
    bewertung sterne kategorie catégorie categoría estrellas étoiles voto puan ocena оценка
    рейтинг 评分 評価 평점"""
)
# Among several columns that could be the label, one of these words marks the rating.
RATING = _word_set("rating rate stars star satisfied satisfaction recommend csat nps")
TITLE = _word_set(
    "title headline heading subject summary titel titre título titolo başlık заголовок 标题"
)
_DETAILS = _word_set(
    """name date time timestamp url link author user username reviewer email address location
    product device version language country item sku asin brand model hotel store company city
    customer"""
)
_REPLY = _word_set("reply replies replied")
_ANSWER = _word_set(
    "response responses answer antwort réponse respuesta resposta risposta ответ 回复 返信"
)
_REMARK = _ANSWER | _word_set("comment comments note notes message")
_COMPANY = _word_set(
    """developer dev owner company business management manager agent seller host staff merchant
    vendor support brand admin internal our entwicklers inhabers propriétaire propietario"""
)
ID = _word_set("id idx index uuid guid row rowid rownames rowname no nr # № номер 编号 序号")
TOTAL = frozenset(("total", "totals", "grand total", "sum", "average", "mean"))
LABEL_VALUES = _word_set("pos neg neu positive negative neutral yes no true false spam ham")

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_TABLES = _word_set(
    """csv tsv tab psv data tra tes json jsonl ndjson parquet pq arrow feather xlsx xlsm xls ods
    arff libsvm svm"""
)
_TABLE_FILES = tuple(f".{kind}{packing}" for kind in _TABLES for packing in ("", *COMPRESSED))

UNLABELLED = _word_set("unsup unsupervised unlabelled unlabeled")
_PARTS = {
    **dict.fromkeys(("train", "training", "tra", "trn"), "train"),
    **dict.fromkeys(("test", "testing", "tes", "tst"), "test"),
    **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(UNLABELLED, "unlabelled"),
}


def part_named(name: str) -> str | None:
    """Return "train", "test", "dev" or "unlabelled" if a file, folder or split is named so."""
    found = {_PARTS.get(word.rstrip("0123456789")) for word in words(name)} - {None}
    if "unlabelled" in found:
        return "unlabelled"
    return found.pop() if len(found) == 1 else None


def is_table_file(name: str) -> bool:
    """Whether a file is named like a table, compressed or not."""
    return not name.endswith(".txt") and name.lower().endswith(_TABLE_FILES)


def is_id_name(name: str) -> bool:
    """Whether a column is named like `id`, `review_id`, `PhraseId` or `Unnamed: 0`."""
    parts = words(name)
    if LABEL.intersection(parts):  # As in label_id.
        return False
    last = parts[-1] if parts else ""
    whole = name_key(name).rstrip(".")
    counter = parts[:1] == ["row"] and last in ("number", "num", "no")
    exported = whole in ("unnamed: 0", "__index_level_0__")
    return whole in ID or "id" in parts[:1] or last in ("id", "uuid") or counter or exported


def is_reply_name(name: str) -> bool:
    """Whether a column is named like the company's reply to a review.

    >>> [is_reply_name(n) for n in ("replyContent", "Response from owner", "Open-Ended Response")]
    [True, True, False]
    """
    parts = set(words(name))
    if is_question(name):
        return False
    to_review = bool(parts & _ANSWER) and "review" in parts
    return bool(parts & _REPLY or (parts & _COMPANY and parts & _REMARK)) or to_review


def is_answer_name(name: str) -> bool:
    """Whether a column is named like a response, which may be the customer's or the company's."""
    return not _ANSWER.isdisjoint(words(name))


def is_detail_name(name: str) -> bool:
    """Whether a column is named like `Review Date` or `product_title`: a fact about a review."""
    parts = words(name)
    if not parts or is_question(name):
        return False
    about_product = (
        parts[0] in ("product", "item", "app") and parts[-1] not in TEXT | RATING | LABEL
    )
    return parts[-1] in _DETAILS or (about_product and parts[-1] != "score")


def is_detail_heading(name: str) -> bool:
    """Whether a cell is only a detail's name, like `Product name` and unlike "Bad product"."""
    return is_detail_name(name) and set(words(name)) <= _DETAILS | {"title"}


def is_question(name: str) -> bool:
    """Whether a column is named by a survey's question, or by its code."""
    return "?" in name or len(words(name)) > 5 or bool(QUESTION_CODE.fullmatch(name))


def is_text_name(cell: str) -> bool:
    """Whether a cell, quoted or not, is a name such as `review` or `Customer feedback`."""
    parts = set(name_key(cell[:200].strip(' "')).replace("_", " ").split())
    return parts <= ABOUT_REVIEW and not TEXT.isdisjoint(parts)


def is_usual_name(name: str) -> bool:
    """Whether `name` is a usual name for a column of texts, labels or ids."""
    key = name_key(name)
    return is_text_name(key) or key in LABEL or key == "id" or (key in WEAK_LABEL and key != "y")
