import re
from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oneaway
from oneaway.errors import InputError, UnavailableError
from oneaway.play.hints import Wish, hint_for
from oneaway.play.session import Session
from oneaway.puzzle.game import Game
from oneaway.solvers.solution import Link, Theme

TREES = "OAK ELM ASH FIR"


def hint_at(belief, level, **wish):
    return hint_for(belief, Session(Game(belief.board)), level, Wish(**wish))


def cards_shown(hint, puzzle):
    return set(re.findall(r"[A-Z]+", str(asdict(hint)).upper())) & set(puzzle.board().cards) - {"TOO", "ODD"}


@settings(max_examples=10)
@given(seed=st.integers(0, 1000))
def test_no_level_leaks_the_next(scoring, session, puzzle, seed):
    theme = Theme("trees, such as oaks", Link.CATEGORY)
    belief = scoring({TREES: 20}, theme, noise=1, seed=seed).belief(session())
    hints = [hint_at(belief, level) for level in range(1, 6)]
    assert [len(cards_shown(hint, puzzle)) for hint in hints] == [0, 0, 2, 3, 4]
    assert "trees" not in str(hints[0])
    assert hints[1].theme == hints[3].theme == "trees, such as […]"
    assert hints[2].words == hints[3].words[:2] == hints[4].words[:2]
    assert (set(hints[4].words), hints[4].theme) == (set(TREES.split()), theme.text)


def test_it_starts_from_the_surest_group_and_says_how_sure(scoring, session):
    adviser = scoring({TREES: 6, "RED TEAL PINK NAVY": 7})
    hint = hint_at(adviser.belief(session()), 5)
    surest = adviser.solution(session().board, ()).groups[0]
    assert set(hint.words) == set(surest.words) == {"RED", "TEAL", "PINK", "NAVY"}
    assert hint.probability == pytest.approx(surest.probability)
    assert f"{surest.probability:.0%} likely" in hint.about


def test_the_surest_pair_comes_first(scoring, session):
    adviser = scoring({TREES: 10, "OAK ELM ASH RED": 9, "OAK ELM WON ATE": 9})
    assert [set(hint_at(adviser.belief(session()), level).words) for level in (3, 4)] == [
        {"OAK", "ELM"},
        {"OAK", "ELM", "ASH"},
    ]


def test_a_level_with_nothing_to_say_is_skipped(scoring, session):
    hint = hint_at(scoring({TREES: 9}).belief(session()), 1)
    assert (hint.level, hint.link, hint.theme, len(hint.words), len(hint.steps)) == (3, None, None, 2, 1)


def test_a_known_answer_gives_true_hints_whatever_the_solver_thinks(scoring, session):
    adviser = scoring({"OAK RED FOOT WON": 30})
    hint = hint_at(adviser.belief(session(TREES, "RED TEAL PINK NAVY", known=True)), 2)
    assert (hint.source, hint.link, hint.theme, hint.probability) == ("answer", Link.BLANK, "___BALL", 1)
    assert "true" in hint.about and "blue" in hint.about
    blind = hint_at(adviser.belief(session(known=True), blind=True), 5)
    assert (blind.source, set(blind.words)) == ("solver", {"OAK", "RED", "FOOT", "WON"})


@pytest.mark.parametrize(
    "found", [Theme("rhymes", Link.WORDPLAY, nudge="Say it."), Theme("red", Link.MEANING)]
)
def test_a_link_that_the_title_rules_out_is_not_passed_on(scoring, session, found):
    hint = hint_at(scoring({}, found).belief(session(TREES, known=True)), 1)
    assert (hint.link, hint.steps) == (None, ["Its title is one word, and starts with H."])


def test_a_plain_group_gets_its_subject_unless_that_is_the_title(puzzle):
    assert oneaway.hint(puzzle).steps == ["Think about the natural world."]
    groups = {"Sports": ["golf", "tennis", "rugby", "hockey"]} | {g.title: g.cards for g in puzzle.groups[1:]}
    assert "sport" not in oneaway.hint(groups, card="golf").steps[0]


def test_a_title_that_names_its_trick_gives_the_nudge_and_the_reasons(scoring, session):
    belief = scoring({}, Theme("round things", Link.CATEGORY, ("a",) * 4)).belief(session(known=True))
    assert hint_at(belief, 1, colour="Purple").steps == ["Say the cards aloud."]
    assert hint_at(belief, 5, colour="purple").reasons == [None] * 4
    last = hint_at(belief, 5, colour="blue")
    assert last.reasons == [f"{card} + ball" for card in last.words]
    assert hint_at(belief, 4, colour="blue").reasons == []


def test_a_card_or_number_picks_the_group(scoring, session):
    belief = scoring({TREES: 9, "RED TEAL PINK NAVY": 8}).belief(session())
    pair = hint_at(belief, 3, card="teal")
    assert pair.words[0] == "TEAL" and pair.words[1] in ("RED", "PINK", "NAVY")
    assert "holds TEAL" in pair.about
    assert set(hint_at(belief, 5, group=2).words) == {"RED", "TEAL", "PINK", "NAVY"}


def test_a_guessed_colour_is_called_a_guess(scoring, session, puzzle):
    adviser = scoring({" ".join(group.cards): 20 for group in puzzle.groups})
    reading = adviser.reading(puzzle.board())
    levels = {reading.number(group.cards): 3 - group.level for group in puzzle.groups}
    reading.colour_scores = lambda group: 2.0 * np.eye(4)[levels[group]]
    hint = hint_at(adviser.belief(session()), 5, colour="purple")
    assert set(hint.words) == set(TREES.split())
    assert "purple is a guess" in hint.about
    assert hint_at(adviser.belief(session(TREES)), 5, colour="purple").words


def test_a_solver_without_scores_states_no_confidence(writing, session):
    hint = hint_at(writing({"Kinds of tree": TREES.lower()}).belief(session()), 5)
    assert (hint.probability, hint.link, set(hint.words)) == (None, Link.CATEGORY, set(TREES.split()))
    assert "cannot say how sure" in hint.about
    assert "%" not in str(hint)


def test_refusals(writing, scoring, session):
    with pytest.raises(UnavailableError, match="no hint"):
        hint_at(writing({}).belief(session()), 1)
    with pytest.raises(InputError, match="from 1 to 5"):
        hint_at(writing({}).belief(session(known=True)), 6)
    with pytest.raises(InputError, match="yellow group is solved"):
        hint_at(writing({}).belief(session(TREES, known=True)), 1, colour="yellow")
    with pytest.raises(InputError, match="cannot guess colours"):
        hint_at(scoring({}).belief(session()), 1, colour="yellow")
