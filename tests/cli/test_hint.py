import json
from dataclasses import asdict

import pytest

import oneaway
from oneaway.puzzle.samples import sample_puzzles

PUZZLE = sample_puzzles()[0]
CARDS = PUZZLE.board().cards
YELLOW, GREEN, *_ = PUZZLE.groups
NEAR = ", ".join([*YELLOW.cards[:3], GREEN.cards[0]])


def hint(cli, *arguments):
    return json.loads(cli("hint", *arguments, "--json").out)


def test_the_first_level_names_no_card_or_theme(cli):
    done = cli("hint", "--example", 1)
    assert "cards are true" in done.out
    assert not any(secret in done.out for secret in (*CARDS, YELLOW.title))
    assert done.err == "For more, add --level 2.\n"


def test_true_hints_move_on_to_the_next_group(cli):
    last = hint(cli, "--example", 1, "--correct", ", ".join(YELLOW.cards), "--level", 5)
    assert (last["source"], last["theme"], set(last["words"])) == ("answer", GREEN.title, set(GREEN.cards))


def test_blind_hints_are_the_solvers(cli):
    surest = oneaway.solve(CARDS).groups[0]
    blind = hint(cli, "--example", 1, "--blind", "--level", 5)
    assert blind == hint(cli, *CARDS, "--level", 5)
    assert (blind["source"], set(blind["words"])) == ("solver", set(surest.words))
    assert blind["probability"] == pytest.approx(surest.probability)


def test_a_rating_and_the_odd_card_come_without_other_hints(cli):
    advice = hint(cli, *CARDS, "--one-away", NEAR, "--odd", "--rate", NEAR.lower())
    assert list(advice) == ["unknown", "rating", "odd_cards"]
    assert advice["rating"]["one_away"] == pytest.approx(1)
    assert advice["odd_cards"][0]["card"] in NEAR.split(", ")
    assert cli("hint", "--example", 1, "--one-away", NEAR, "--odd").out.endswith(f"is {GREEN.cards[0]}.\n")


def test_a_colour_or_card_picks_the_group_as_in_python(cli):
    purple = hint(cli, "--example", 1, "--color", "purple", "--level", 5)
    assert "LIME + stone" in purple["reasons"]
    assert purple == {"unknown": [], **asdict(oneaway.hint(example=1, colour="purple", level=5))}
    assert hint(cli, *CARDS, "--card", "lime", "--level", 3)["words"][0] == "LIME"


def test_red_herrings_and_difficulty_come_without_other_hints(cli):
    advice = hint(cli, *CARDS, "--red-herrings", "--difficulty")
    assert advice == {
        "unknown": [],
        "red_herrings": asdict(oneaway.red_herrings(CARDS)),
        "difficulty": asdict(oneaway.difficulty(CARDS)),
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--level", 6], "from 1 to 5"),
        (["--colour", "red"], "red is not one"),
        (["--card", "zebra"], "zebra is not among"),
        (["--group", 5], "from 1 to 4"),
        (["--color", "blue", "--card", "lime"], "only one"),
        (["--odd"], "needs a --one-away"),
        (["--wrong", NEAR], "not what this puzzle replies"),
        (["--rate", "W, X, Y, Z"], "W is not among"),
        ([part for group in PUZZLE.groups for part in ("--correct", ",".join(group.cards))], "solved"),
    ],
)
def test_bad_input_gets_one_sentence(cli, arguments, cause):
    done = cli("hint", "--example", 1, *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
