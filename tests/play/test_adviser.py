from oneaway.play.adviser import KEPT_READINGS
from oneaway.puzzle.board import Board

TREES = "OAK ELM ASH FIR"


def test_a_board_is_read_once_whatever_its_order_and_clues(scoring, session, puzzle):
    adviser = scoring({TREES: 9})
    for played in (session(), session("OAK ELM ASH RED"), session(TREES)):
        adviser.belief(played)
        adviser.next_guess(played)
    adviser.solution(puzzle.board(seed=5), ())
    adviser.own_result(puzzle)
    assert adviser.solver.reads == 1


def test_old_readings_are_dropped(scoring):
    adviser = scoring({})
    for number in [*range(KEPT_READINGS + 1), KEPT_READINGS, 0]:
        adviser.reading(Board(["A", "B", "C", str(number)]))
    assert adviser.solver.reads == KEPT_READINGS + 2


def test_written_groups_that_cannot_be_right_are_passed_over(writing, session):
    adviser = writing(
        {
            "already tried": "OAK ELM ASH RED",
            "invented card": "OAK ELM ASH YEW",
            "too short": "OAK ELM ASH",
            "fine": "won too fore ate",
            "uses a card again": "WON FOOT SNOW MEAT",
        }
    )
    played = session("OAK ELM ASH RED")
    assert [group.cards for group in adviser.belief(played).groups] == [("WON", "TOO", "FORE", "ATE")]
    assert adviser.next_guess(played) == []
