import io
import json
import subprocess
import sys

import pytest

import oneaway

CARDS = ["ICE CREAM", "20,000", "NA", "NULL", "CRÈME BRÛLÉE", "JACK-O’-LANTERN", "[b]OAK", "YEW"]
CARDS += ["ELM", "ASH", "FIR", "RED", "TEAL", "PINK", "SIX", "TEN"]
GROUPS = [CARDS[start : start + 4] for start in range(0, 16, 4)]
NYT = {
    "print_date": "2024-05-01",
    "categories": [{"title": "T", "cards": [{"content": card} for card in group]} for group in GROUPS],
}
KAGGLE = "Game ID,Puzzle Date,Word,Group Name,Group Level\n" + "".join(
    f'1,2024-05-01,"{card}",G{n // 4},{n // 4}\n' for n, card in enumerate(CARDS)
)


@pytest.fixture(scope="module")
def expected():
    return oneaway.solve(CARDS).as_json()


def test_json_is_what_python_gives(cli, expected):
    done = cli("solve", *CARDS, "--json")
    assert (done.code, json.loads(done.out), done.err) == (0, expected, "")
    assert list(expected) == ["groups", "next_guess", "unknown"]


def test_text_shows_every_card_and_the_next_guess(cli):
    out = cli("solve", *CARDS).out
    assert all(card in out for card in CARDS)
    assert out.splitlines()[-1].startswith("Next guess: ")


@pytest.mark.parametrize("text", ["\ufeffMy board:\r\n" + "\r\n".join(CARDS), json.dumps([NYT]), KAGGLE])
def test_files_and_standard_input(cli, tmp_path, monkeypatch, expected, text):
    (tmp_path / "board").write_bytes(text.encode())
    assert json.loads(cli("solve", "--file", tmp_path / "board", "--json").out) == expected
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()), "ascii"))
    assert json.loads(cli("solve", "-", "--json").out) == expected


def test_a_date_picks_from_a_file_of_several(cli, tmp_path, expected):
    other = json.loads(json.dumps(NYT).replace("TEAL", "NAVY").replace("05-01", "05-02"))
    (path := tmp_path / "puzzles.json").write_text(json.dumps([other, NYT]))
    assert "2 puzzles" in cli("solve", "--file", path).err
    assert json.loads(cli("solve", "--file", path, "--date", "2024-05-01", "--json").out) == expected
    assert json.loads(cli("solve", "--file", path, "--number", 2, "--json").out) == expected
    assert "no puzzle for 2024-05-03" in cli("solve", "--file", path, "--date", "2024-05-03").err


def test_clues_are_split_by_the_cards(cli):
    done = cli("solve", *CARDS, "--correct", "ice cream,20,000,creme brulee,jack-o'-lantern", "--json")
    left = {card for group in json.loads(done.out)["groups"] for card in group["words"]}
    assert set(CARDS) - left == {"ICE CREAM", "20,000", "CRÈME BRÛLÉE", "JACK-O’-LANTERN"}


def test_a_smaller_board_says_which_cards_it_takes_as_solved(cli):
    done = cli("solve", *CARDS[4:], "--one-away", "ELM, ASH, FIR, Ice Cream", "--json")
    assert done.err == "Not on the board, so taken as already solved: Ice Cream.\n"
    assert any({"ELM", "ASH", "FIR"} < set(group["words"]) for group in json.loads(done.out)["groups"])


def test_alternatives_are_different_and_in_order(cli):
    others = json.loads(cli("solve", *CARDS, "--alternatives", 3, "--json").out)["alternatives"]
    assert len({frozenset(map(frozenset, other["groups"])) for other in others}) == 3
    assert others[0]["probability"] >= others[1]["probability"] >= others[2]["probability"]
    assert "Alternative 3 (" in cli("solve", *CARDS, "--alternatives", 3).out


@pytest.mark.parametrize("command", ["solve", "hint"])
def test_unknown_cards_are_named_with_a_near_spelling(cli, command):
    done = cli(command, "OAK", "ELM", "ASH", "FIR", "SPRAING", "SUMMER", "WINTER", "AUTUMN")
    assert done.err.startswith("Not in the solver's word list: SPRAING (did you mean SPR")
    foreign = cli(command, "OAK", "KUUSI", "KOIVU", "VAAHTERA", "SININEN", "KELTAINEN", "PUNAINEN", "VIHREÄ")
    assert "of these 8 cards are not in the solver's word list, which is English" in foreign.err


@pytest.mark.parametrize("arguments", [["ICE CREAM OAK ELM"], ["ICE", "CREAM", "OAK", "ELM"]])
def test_a_card_that_spaces_may_have_cut_in_two_is_named(cli, arguments):
    assert "Read as two cards: ICE CREAM." in cli("solve", *arguments).err


def test_a_solved_board(cli):
    assert cli("solve", "A", "B", "C", "D", "--correct", "a b c d").out == "Every group is solved.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give a board"),
        (CARDS[:15], "has 15"),
        ([*CARDS[:15], "elm"], "elm is on the board twice"),
        ([*CARDS, "--wrong", "ELM,ASH,FIR,PINE"], "PINE is not on the board"),
        ([*CARDS, "--correct", "ELM,ASH,FIR,RED", "--wrong", "ELM,ASH,FIR,TEN"], "contradict"),
        ([*CARDS, "--example", 1], "one way only"),
        ([*CARDS, "--alternatives", -1], "from 0 to 100"),
        ([*CARDS, "--model", "org/mine"], "name a solver"),
        (["--example", 0], "no example 0"),
        (["--file", "absent.txt"], "Cannot read absent.txt"),
        (["--date", "someday"], "not a date"),
        (["--file", "board.PNG"], "is a picture"),
        ([__file__], "give it as --file"),
    ],
)
def test_bad_input_gets_one_sentence(cli, arguments, cause):
    done = cli("solve", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err


def test_solving_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "oneaway", "solve", *CARDS]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rsplit("|", 1)[-1].strip() for line in log.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy", "torch", "rich", "httpx", "fastapi"}
