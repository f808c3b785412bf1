import pytest

from oneaway.lexicon.near_spelling import near_spelling
from oneaway.lexicon.store import Lexicon


@pytest.mark.parametrize(
    ("card", "mended"),
    [("SPRAING", "SPRING"), ("ice craem", "ice cream"), ("Tabel", "Table"), ("xqzzy", None), ("19845", None)],
)
def test_one_slip_is_mended_in_the_cards_own_case(card, mended):
    assert near_spelling(Lexicon(), card) == mended
