from oneaway.play.hint_progress import continue_hints
from oneaway.play.hints import Wish
from oneaway.solvers.solution import Link, Theme

THEME = Theme("a theme", Link.CATEGORY)
TREES, HUES = "OAK ELM ASH FIR", "RED TEAL PINK NAVY"


def hints(adviser, session, seen=(), more=0):
    progress = continue_hints(adviser.belief(session), session, seen, more=False)
    for _ in range(more):
        progress = continue_hints(adviser.belief(session), session, progress.seen, more=True)
    return progress


def test_hints_stay_with_their_group_when_another_becomes_surer(scoring, session):
    seen = hints(scoring({TREES: 9, HUES: 7}, THEME), session(), more=4).seen
    later = hints(scoring({TREES: 7, HUES: 9}, THEME), session("OAK RED FOOT WON"), seen).hint
    assert later.level == 4
    assert set(later.words) < set(TREES.split())


def test_a_level_never_passes_to_the_next_group_and_returns_after_an_undo(scoring, session):
    adviser = scoring({TREES: 9, HUES: 7}, THEME)
    seen = hints(adviser, session(), more=7).seen
    solved = hints(adviser, session(TREES), seen)
    assert (solved.hint, solved.note) == (None, None)
    assert hints(adviser, session(TREES), seen, more=1).hint.level == 1
    assert hints(adviser, session(), seen).hint.level == 5


def test_the_player_is_told_when_a_clue_rules_the_hinted_group_out(scoring, session):
    adviser = scoring({"OAK ELM ASH RED": 9}, THEME)
    after = hints(adviser, session("OAK ELM ASH RED"), hints(adviser, session(), more=3).seen)
    assert after.hint is None
    assert "no longer" in after.note


def test_the_same_level_names_the_same_cards_when_the_odds_change(scoring, session):
    first = scoring({TREES: 10, "OAK ELM ASH RED": 9, "OAK ELM WON ATE": 9}, THEME)
    second = scoring({TREES: 10, "ASH FIR ELM RED": 9, "ASH FIR WON ATE": 9}, THEME)
    assert set(hints(second, session(), more=3).hint.words) == {"ASH", "FIR"}
    assert set(hints(second, session(), hints(first, session(), more=3).seen).hint.words) == {"OAK", "ELM"}


def test_each_group_keeps_its_own_level_as_the_player_turns_between_them(scoring, session):
    adviser = scoring({TREES: 9, HUES: 7}, THEME)
    belief, seen = adviser.belief(session()), hints(adviser, session(), more=3).seen
    other = continue_hints(belief, session(), seen, True, another=True)
    assert other.hint.level == 1
    back = continue_hints(belief, session(), other.seen, True, Wish(group=1))
    assert back.hint.level == 3
    asked = continue_hints(belief, session(), back.seen, True, Wish(card="pink"))
    assert hints(adviser, session(), asked.seen, more=2).hint.words[0] == "PINK"
