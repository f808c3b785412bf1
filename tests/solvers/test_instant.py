import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oneaway
from oneaway.puzzle.board import Board, card_key
from oneaway.puzzle.samples import sample_puzzles
from oneaway.solvers.instant import InstantSolver
from oneaway.solvers.solution import Link

GROUPS = [
    ["OAK", "BIRCH", "MAPLE", "WILLOW"],
    ["SPRINT", "DASH", "RACE", "HURRY"],
    ["MEAT", "SNOW", "ODD", "EYE"],
    ["CRÈME BRÛLÉE", "ICE CREAM", "Apple Pie", "TIRAMISU"],
]
CARDS = [card for group in GROUPS for card in group]
FILLERS = ["MORTGAGE", "LOAN", "DEBT", "CREDIT", "VIOLIN", "CELLO", "FLUTE", "OBOE"]
FILLERS += ["MONDAY", "TUESDAY", "FRIDAY", "SUNDAY"]


def theme_of(cards, others=FILLERS):
    reading = InstantSolver().read(Board([*cards, *others]))
    return reading.theme(reading.number(cards))


@pytest.mark.parametrize("groups", [4, 3, 2, 1])
def test_it_solves_a_plain_board_of_any_size(groups):
    solution = oneaway.solve(CARDS[: 4 * groups])
    assert {frozenset(group.words) for group in solution.groups} == set(map(frozenset, GROUPS[:groups]))
    assert all(group.probability > 0.8 for group in solution.groups)


@settings(max_examples=10)
@given(st.sampled_from(sample_puzzles()), st.integers(1, 1000))
def test_the_order_of_the_cards_never_matters(puzzle, seed):
    assert oneaway.solve(puzzle.board(seed).cards) == oneaway.solve(puzzle.board().cards)


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["C", "Zl", "Zp"]), max_size=30).filter(card_key),
        min_size=16,
        max_size=16,
        unique_by=card_key,
    ),
    st.sampled_from([4, 16]),
)
def test_any_text_gets_a_partition_with_real_probabilities(cards, size):
    solution = oneaway.solve(cards[:size])
    assert sorted(card for group in solution.groups for card in group.words) == sorted(cards[:size])
    assert all(0 <= group.probability <= 1 for group in solution.groups)


def test_nonsense_gets_no_theme_and_no_confidence():
    random = np.random.default_rng(0)
    solution = oneaway.solve(["".join(random.choice(list("QXZJVKW"), 7)) for _ in range(16)])
    assert all(group.theme is None and group.probability < 0.2 for group in solution.groups)


@pytest.mark.parametrize(
    ("cards", "words", "link"),
    [
        (GROUPS[0], ["tree"], Link.CATEGORY),
        (GROUPS[1], [], Link.MEANING),
        (GROUPS[2], ["___ BALL"], Link.BLANK),
        (["PLUMBER", "FIGMENT", "LIMERICK", "PEARL"], ["starting with", "fruit"], Link.WORDPLAY),
        (["BARE", "DEAR", "HOARSE", "MOUSSE"], ["sound like"], Link.WORDPLAY),
        (["LEAST", "SLATE", "STALE", "TALES"], ["anagrams"], Link.WORDPLAY),
    ],
)
def test_themes_use_the_games_wording_and_name_no_card(cards, words, link):
    theme = theme_of(cards)
    assert theme.link is link
    assert all(word in theme.text for word in words)
    assert not {card.lower() for card in cards} & set(theme.text.lower().replace('"', "").split())


@pytest.mark.parametrize(
    ("cards", "reason"),
    [(GROUPS[2], "SNOW + ball"), (["PLUMBER", "FIGMENT", "LIMERICK", "PEARL"], "PLUMBER → plum")],
)
def test_each_card_has_a_reason(cards, reason):
    theme = theme_of(cards)
    assert reason in theme.reasons
    assert all(card in text for card, text in zip(sorted(cards), theme.reasons, strict=True))


def test_a_theme_that_one_card_fails_is_not_shown():
    assert theme_of(["OAK", "BIRCH", "MAPLE", "STAPLER"]).text is None


def test_a_fifth_card_that_fits_is_named_and_costs_confidence():
    ducks, rest = ["MALLARD", "EIDER", "PINTAIL", "WIGEON", "GADWALL"], ["QXZV", "JWKQ", "ZZXJ", *FILLERS[:8]]
    also_fit = theme_of(ducks[:4], [ducks[4], *rest]).also_fit
    assert "GADWALL" in also_fit and "LOAN" not in also_fit
    solution = oneaway.solve([*ducks, *rest])
    assert sorted(solution.unknown) == sorted(rest[:3])
    assert all(group.probability < 0.7 for group in solution.groups if set(group.words) & set(ducks))


def test_wordplay_is_taken_for_purple():
    cards = ["PLUMBER", "FIGMENT", "LIMERICK", "PEARL"]
    colours = {frozenset(group.words): group.colour for group in oneaway.solve([*cards, *FILLERS]).groups}
    assert colours[frozenset(cards)] == "purple"
    assert len(set(colours.values())) == 4


def test_solving_loads_nothing_heavy():
    script = f"import sys, oneaway; oneaway.solve({CARDS!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "pandas", "scipy", "httpx", "rich"} & set(loaded.split())


@pytest.mark.slow
def test_held_out_accuracy_and_calibration(cli, shared_data):
    scores = json.loads(cli("eval", shared_data / "puzzles" / "spring-2026.json", "--json").out)
    assert scores["groups"]["mean"] > 0.84
    assert scores["wins"]["mean"] > 0.93
    assert scores["calibration_error"] < 0.07
