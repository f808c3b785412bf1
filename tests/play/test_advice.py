from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oneaway.errors import InputError
from oneaway.play.advice import odd_cards, outlook, rate_guess
from oneaway.play.session import Session
from oneaway.puzzle.board import Board
from oneaway.puzzle.clues import Reply, make_clues
from oneaway.puzzle.game import Game

TREES, NEAR = "OAK ELM ASH FIR", "OAK ELM RED ASH"


@settings(max_examples=15)
@given(seed=st.integers(0, 1000), cards=st.permutations("ABCDEFGH"))
def test_a_rating_matches_brute_force(scoring, seed, cards):
    adviser, session = scoring({}, noise=1, seed=seed), Session(Game(Board(cards)))
    reading, weights = adviser.reading(session.board), dict.fromkeys(Reply, 0.0)
    for group in map(set, combinations(cards, 4)):
        shared = len(group & set(cards[:4]))
        score = reading.scores[reading.number(group)] + reading.scores[reading.number(set(cards) - group)]
        weights[Reply.for_overlap(max(shared, 4 - shared))] += np.exp(score)
    rating = rate_guess(adviser.belief(session), session.game, cards[:4])
    expected = np.array(list(weights.values())) / sum(weights.values())
    assert [rating.correct, rating.one_away, rating.wrong] == pytest.approx(expected)


def test_a_rating_uses_the_clues(scoring, session):
    played = session(NEAR)
    rating = rate_guess(scoring({}).belief(played), played.game, NEAR.lower().split())
    assert rating.text == "The solver rates that guess 0% correct, 100% one away, 0% wrong."


def test_a_solved_card_cannot_be_rated(scoring, session):
    with pytest.raises(InputError, match="OAK is not among"):
        rate_guess(scoring({}).belief(session(TREES)), session(TREES).game, NEAR.split())


def test_the_odd_card(scoring, session):
    played = session(NEAR)
    (even,) = odd_cards(scoring({}).belief(played), played.game)
    (informed,) = odd_cards(scoring({TREES: 9}).belief(played), played.game)
    assert even.probability == pytest.approx(0.25)
    assert (informed.card, informed.probability > 0.99) == ("RED", True)
    assert odd_cards(scoring({}).belief(session(NEAR, TREES)), session(NEAR, TREES).game) == []


def test_a_removed_card_is_the_odd_one(scoring):
    session = Session(Game(Board(list("ABCDEFGHIJKL")), make_clues(one_away=[list("AZBC")])))
    (odd,) = odd_cards(scoring({}).belief(session), session.game)
    assert (odd.card, odd.probability) == ("Z", pytest.approx(1))


def test_a_known_answer_gives_the_truth(scoring, session):
    played = session(NEAR, known=True)
    belief = scoring({}).belief(played)
    assert odd_cards(belief, played.game)[0].text.endswith("is RED.")
    assert (
        rate_guess(belief, played.game, TREES.split()).text
        == "By the puzzle's answer, that guess is correct."
    )


def test_a_solver_without_scores_says_what_it_cannot_do(writing, session):
    played = session(NEAR)
    belief = writing({"?": "WON TOO FORE ATE"}).belief(played)
    rating = rate_guess(belief, played.game, ["WON", "TOO", "FORE", "OAK"])
    assert (rating.one_away, "one away; it cannot say how sure" in rating.text) == (None, True)
    assert "too few" in rate_guess(belief, played.game, TREES.split()).text
    assert odd_cards(belief, played.game)[0].card is None
    assert "cannot say how sure" in outlook(belief)
