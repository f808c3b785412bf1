"""Whole games through a real pseudo-terminal."""

import json
import os
import sys

import pytest

from oneaway.puzzle.samples import sample_puzzles

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

PUZZLE = sample_puzzles()[0]
CARDS = PUZZLE.board().cards
GROUPS = [", ".join(group.cards) for group in PUZZLE.groups]
MISSES = [", ".join(cards) for cards in zip(*(group.cards for group in PUZZLE.groups), strict=True)]


class Terminal:
    def __init__(self, *arguments):
        command = ["-m", "oneaway", "play", *map(str, arguments)]
        env = {**os.environ, "TERM": "xterm"}
        self.child = pexpect.spawn(sys.executable, command, env=env, encoding="utf-8", timeout=60)
        self.child.delaybeforesend = None
        self.screen = self._read()

    def _read(self):
        self.child.expect([r"\n(\x1b\[[?\w]+)*> ", "press Enter: ", pexpect.EOF])
        return self.child.before.replace("\r", "") + "\n"

    def type(self, line):
        self.child.sendline(line)
        self.screen = self._read()
        return self.screen

    @property
    def proposal(self):
        return self.screen.split("Try: ")[1].split(" (")[0]

    def exit_code(self):
        self.child.expect(pexpect.EOF)
        return self.child.wait()


def test_an_assisted_game_with_undo_and_a_guess_of_ones_own():
    terminal = Terminal(*CARDS)
    first = terminal.proposal
    assert "Mistakes left: 3 of 4" in terminal.type("one away")
    assert terminal.proposal != first
    assert "odd one out" in terminal.type("odd")
    assert "guessed already" in terminal.type(first)
    assert "Mistakes left: 4 of 4" in terminal.type("undo")
    assert terminal.proposal == first
    assert "no guess to undo" in terminal.type("u")
    assert "The solver rates that guess" in terminal.type(GROUPS[3].lower())
    assert f"Solved: {GROUPS[3]}" in terminal.type("c")
    terminal.type("c")
    terminal.type("c")
    assert "contradict" in terminal.type("w")
    assert "You won with no mistakes." in terminal.type("c")
    assert terminal.exit_code() == 0


def test_a_pasted_board_and_a_lost_game_that_can_be_taken_back():
    terminal = Terminal()
    for start in range(0, 16, 4):
        terminal.type(", ".join(CARDS[start : start + 4]))
    for _ in range(4):
        terminal.type("w")
    assert "You lost" in terminal.screen
    assert "Mistakes left: 1 of 4" in terminal.type("undo")
    terminal.type("w")
    assert "The solver's view of the rest" in terminal.type("")
    assert terminal.exit_code() == 0


@pytest.mark.parametrize(("options", "ending"), [([], "You won."), (["--mistakes", 2], "with 2 mistakes.")])
def test_joining_half_way_claims_no_clean_win(options, ending):
    terminal = Terminal(*PUZZLE.groups[0].cards, *options)
    assert ending in terminal.type("c")


def test_a_won_game_ends_with_both_grids():
    terminal = Terminal("--example", 1)
    assert PUZZLE.groups[0].title not in terminal.screen + terminal.type("hint")
    assert f"Hint 2 of 5: The theme is: {PUZZLE.groups[0].title}" in terminal.type("h")
    assert "that guess is wrong" in terminal.type(f"rate {MISSES[0]}")
    assert "not a command" in terminal.type("banana")
    assert "no undo" in terminal.type("undo")
    assert "Mistakes left: 4 of 4" in terminal.type("shuffle")
    assert "Wrong." in terminal.type(MISSES[0])
    assert f"{PUZZLE.groups[0].title} (yellow)" in terminal.type(GROUPS[0])
    assert "Hint 1 of 5" in terminal.type("hint")
    assert "go after each" in terminal.type("hint purple")
    assert "Hint 2 of 5: The theme is: ___STONE" in terminal.type("hint lime")
    for group in GROUPS[1:]:
        terminal.type(group)
    ending, review = terminal.screen.split("Review")
    assert "LIME + stone" in review
    yours, solvers = ending.split("The solver ")
    assert "won with 1 mistake.\n\nConnections\n🟨🟩🟦🟪\n🟨🟨🟨🟨\n🟩🟩🟩🟩\n🟦🟦🟦🟦\n🟪🟪🟪🟪\n" in yours
    assert 4 <= len(solvers.strip().splitlines()[1:]) <= 7
    assert terminal.exit_code() == 0


def test_a_lost_game_from_a_file_shows_the_answer_as_plain_text(tmp_path):
    answers = [{"group": f"[/b]{group.title}", "members": group.cards} for group in PUZZLE.groups]
    (tmp_path / "puzzle.json").write_text(json.dumps({"answers": answers}))
    terminal = Terminal("--file", tmp_path / "puzzle.json")
    for miss in MISSES:
        terminal.type(miss)
    assert "You lost, with no groups found." in terminal.screen
    assert all(answer["group"] in terminal.screen for answer in answers)


@pytest.mark.parametrize("key", ["c", "d"])
def test_control_keys_leave_without_a_traceback(key):
    terminal = Terminal("--example", 1)
    terminal.child.sendcontrol(key)
    assert terminal.exit_code() == {"c": 130, "d": 0}[key]
    assert "Traceback" not in terminal.child.before


def test_the_board_cannot_come_from_where_the_moves_do(cli):
    assert cli("play", "-").code == 2
