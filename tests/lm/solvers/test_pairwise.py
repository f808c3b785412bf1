import math
from itertools import permutations

import pytest

import oneaway
from oneaway.puzzle.board import Board
from oneaway.solvers.autoplay import autoplay


def test_it_asks_both_orders_of_each_pair_and_finds_the_answer(oracle, puzzle, found):
    reading = oracle.solver(solver="pairwise").read(puzzle.board())
    assert sorted(oracle.asked) == sorted(permutations(map(str.lower, puzzle.board().cards), 2))
    assert found(reading.solve()) == 4
    assert autoplay(reading, puzzle).won
    assert reading.scores[reading.number(["OAK", "ELM", "ASH", "RED"])] == pytest.approx(
        math.log(0.9**3 / 1000)
    )
    assert reading.measures["tokens"] == 2400
    assert reading.measures["yes_no_mass"] == pytest.approx(0.5)


def test_other_aggregations_and_searches_cost_no_model_call(oracle):
    oracle.yes = lambda cards: 0.2 if cards[0] < cards[1] else 0.6
    board = Board(["OAK", "ELM", "ASH", "FIR", "RED", "BLUE", "PINK", "TEAL"])
    for aggregate, expected in {"max": 0.6, "min": 0.2, "mean": 0.4, "first": 0.2, "last": 0.6}.items():
        for search in ("exact", "local"):
            reading = oracle.solver(solver="pairwise", aggregate=aggregate, search=search).read(board)
            assert math.exp(reading.pair_scores[0, 1]) == pytest.approx(expected)
            assert reading.measures["order_gap"] == pytest.approx(0.4)
    assert len(oracle.asked) == 56
    oracle.solver(solver="pairwise", prompt="themed").read(board)
    assert len(oracle.asked) == 112


def test_questions_about_four_cards_mend_what_pairs_get_wrong(oracle, puzzle, found):
    def misled(cards):
        if len(cards) == 2:  # by pairs alone, GOLD looks like a colour and TEAL like a metal
            swapped = [{"gold": "teal", "teal": "gold"}.get(card, card) for card in cards]
            return 0.9 if oracle.related(swapped) else 0.6 if oracle.related(cards) else 0.1
        return 0.9 if oracle.related(cards) else 0.05

    oracle.yes = misled
    assert found(oracle.solver(solver="pairwise").solve(puzzle.board())) == 2
    solver = oracle.solver(solver="pairwise", group_size=4, orders=3, budget=50)
    assert found(solver.solve(puzzle.board())) == 4
    fours = [cards for cards in oracle.asked if len(cards) == 4]
    assert (len(set(fours)), len(set(map(frozenset, fours)))) == (48, 16)


@pytest.mark.parametrize("solver", ["pairwise", "hybrid", "generative"])
def test_the_last_group_needs_no_model(oracle, solver):
    solution = oneaway.solve(["OAK", "ELM", "ASH", "FIR"], solver, base_url=oracle.server.url)
    assert sorted(solution.next_guess) == ["ASH", "ELM", "FIR", "OAK"]
    assert not oracle.server.requests


def test_an_identity_holds_only_what_can_change_the_result(oracle, tmp_path):
    def settings(solver="pairwise", **options):
        return oracle.solver(solver=solver, **options).identity().settings

    assert settings(concurrency=2, timeout=5) == settings()
    assert settings(shots=0, solver_seed=1) == settings(shots=0)
    changes = [{}, {"solver_seed": 1}, {"shots": 5}, {"search": "local"}, {"search": "local", "beam": 3}]
    changes += [{"group_size": 4}, {"group_size": 4, "budget": 9}, {"prompt": "taxonomy"}]
    assert len({str(settings(**change)) for change in changes}) == len(changes)

    file, seen = tmp_path / "mine.txt", []
    for text in ("Related? {cards}", "Alike? {cards}"):
        file.write_text(text)
        seen += [str(settings(solver, prompt=file)) for solver in ("pairwise", "hybrid", "generative")]
    assert len(set(seen)) == 6
    assert str(tmp_path) not in "".join(seen)
