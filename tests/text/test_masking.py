import pytest

from sentikit.text.masking import is_private, mask

NUMBERS = """07700900123|07700 900123|+44 7700 900123|+44 (0)20 7946 0958|(020) 7946 0958
(415) 555-0132|415.555.0132|1-800-555-0199|+1(415)555-0132|4155550132|555-0132|0044 7700 900123
06 12 34 56 78|06.12.34.56.78|06-12345678|030/1234567|+49 30 901820|612 345 678|98765 43210
+91-98765-43210|(11) 91234-5678|13812345678|090-1234-5678|8 (495) 123-45-67|0412 345 678|6123 4567
０９０１２３４５６７８|07700\u00a0900123|415 – 555 – 0132|(+34) 612345678
4111111111111111|4111 1111 1111 1111|4111-1111-1111-1111|3782 822463 10005|1234 5678 9012 3456"""
ADDRESSES = """jo@example.org|Jo.O'Neil+shop@mail.example.co.uk|józef@przykład.pl|jo(at)example.org
jo [at] example [dot] org|jo at example dot com|jo @ gmail . com|jo@gmail|user0@mail.example"""
HARMLESS = """12/03/2024|2024-03-12|12.03.2024 14:30|2024-03-12T14:30:59.1234567|20240312|1999-2004
£1,250,000.00|$1234567|1 250 000|1.234.567,89 €|19.99 - 24.99|3.14159265|1000-2000|10/10 10/10 9/10
1 2 3 4 5 6 7 8|ORD-2024-000123|INV0000012345|R12345678|order 1234567890|#12345678|cv000_29416.txt
550e8400-e29b-41d4-a716-446655440000|@support|bought @ amazon.com|2@3.50|at the dot com boom"""


def cases(table):
    return table.replace("\n", "|").split("|")


@pytest.mark.parametrize(("table", "mark"), [(NUMBERS, "[number]"), (ADDRESSES, "[e-mail]")])
def test_contact_details_are_masked_whole(table, mark):
    for typed in cases(table):
        assert mask(f"Use {typed}, please.") == f"Use {mark}, please."
        assert mask(f"Me ({typed}).") == f"Me ({mark})."
        assert mask(typed) == mark


def test_dates_prices_ratings_and_ids_stay():
    for typed in cases(HARMLESS):
        assert mask(f"It was {typed} then.") == f"It was {typed} then."
        assert not is_private(typed)


def test_a_bare_number_is_an_id_unless_it_is_a_whole_phone_number():
    assert not any(map(is_private, ["17", "10000234", "1710253859", "570306133677760513"]))
    assert mask("Ring 61234567.") == "Ring [number]."


def test_a_number_is_told_from_its_neighbours():
    assert mask("On 12/03/2024 07700 900123 rang") == "On 12/03/2024 [number] rang"
    assert mask("4111 1111 1111 1111 12/26") == "[number] 12/26"
    assert mask("tel07700900123 or 07700900123/07700900124") == "tel[number] or [number]/[number]"
