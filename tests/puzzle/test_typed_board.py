import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oneaway.errors import InputError
from oneaway.puzzle.board_files import read_boards
from oneaway.puzzle.typed_board import arguments_as_text, board_from_arguments, parse_board

PLAIN = ["OAK", "ELM", "ASH", "FIR", "GAME", "CARD", "BOARD", "WORD"]
PLAIN += ["RED", "BLUE", "TEAL", "PINK", "ONE", "TWO", "SIX", "TEN"]
AWKWARD = ["ICE CREAM", "20,000", "NA", "NULL", "CRÈME BRÛLÉE", "JACK-O’-LANTERN", "🌮", "7", *PLAIN[:8]]


def rows(cards, separator):
    return [separator.join(cards[start : start + 4]) for start in range(0, len(cards), 4)]


LAYOUTS = {
    "lines": lambda cards: cards,
    "lines ending in commas": lambda cards: [f"{card}," for card in cards],
    "bullets": lambda cards: [f"- {card}" for card in cards],
    "numbered": lambda cards: [f"{n}. {card}" for n, card in enumerate(cards, 1)],
    "spreadsheet column": lambda cards: [f'"{c}",,' if "," in c else f"{c},," for c in cards],
    "comma list": lambda cards: [", ".join(cards)],
    "tight comma list": lambda cards: [",".join(cards)],
    "semicolon list": lambda cards: [";".join(cards)],
    "comma grid": lambda cards: rows(cards, ", "),
    "tight comma grid": lambda cards: rows(cards, ","),
    "quoted grid": lambda cards: rows([f'"{card}"' for card in cards], ","),
    "tab grid": lambda cards: rows(cards, "\t"),
    "aligned grid": lambda cards: rows([card.ljust(16) for card in cards], " "),
    "spaces and quotes": lambda cards: rows([f'"{c}"' if " " in c else c for c in cards], " "),
    "markdown": lambda cards: ["|---|---|---|---|", *(f"| {row} |" for row in rows(cards, " | "))],
    "json": lambda cards: [json.dumps(cards, ensure_ascii=False)],
    "python": lambda cards: [str(cards)],
}
TITLES = ["", "Connections #512", "Connections, January 3, 2027", "My cards:", "Today's puzzle", "words"]


@pytest.mark.parametrize("layout", LAYOUTS)
@given(
    cards=st.permutations(AWKWARD),
    size=st.sampled_from([16, 12, 8]),
    title=st.sampled_from(TITLES),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    bom=st.sampled_from(["", "\ufeff"]),
)
def test_every_layout_gives_the_cards_back_as_typed(layout, cards, size, title, newline, bom):
    text = bom + newline.join([title, *LAYOUTS[layout](cards[:size])]) + newline
    assert list(parse_board(text).board.cards) == cards[:size]


@pytest.mark.parametrize("layout", [*LAYOUTS])
@given(cards=st.permutations(PLAIN), title=st.sampled_from(TITLES))
def test_a_missing_card_is_never_made_up_for_by_a_title_or_a_dropped_row(layout, cards, title):
    with pytest.raises(InputError, match="has 15"):
        parse_board("\n".join([title, *LAYOUTS[layout](cards[:15])]))


@pytest.mark.parametrize("title", ["", "CONNECTIONS", "from my aunt", "NYT Connections for the train ride"])
@pytest.mark.parametrize("lines", [rows(PLAIN, " "), [" ".join(PLAIN)], PLAIN])
def test_single_words_need_only_spaces(title, lines):
    assert list(parse_board("\n".join([title, *lines])).board.cards) == PLAIN


@pytest.mark.parametrize(
    "text",
    [
        "Create four groups of four!\n" + "\n\n".join(PLAIN) + "\nMistakes Remaining:\nShuffle\nSubmit",
        "FRIDAY\n\n" + "\n".join(PLAIN),
        "Cards: " + ", ".join(PLAIN),
        "Today's words: " + " ".join(PLAIN),
        "OAK,\n" + ", ".join(PLAIN[1:]),
        f"[{', '.join(PLAIN)}]",
    ],
)
def test_what_surrounds_the_cards_is_left_out(text):
    assert list(parse_board(text).board.cards) == PLAIN


@pytest.mark.parametrize("first", ["MAMBO #5", "LOVE POTION #9", "WILD CARD", "BY GEORGE NOW", "NO. 1"])
def test_a_card_that_looks_like_a_title_stays_a_card(first):
    start = parse_board("\n".join([first, *PLAIN[1:]]))
    assert (start.board.cards[0], len(start.board), start.notes) == (first, 16, ())
    with pytest.raises(InputError, match=f"has 13: {first} "):
        parse_board("\n".join([first, *PLAIN[:12]]))


@pytest.mark.parametrize("size", [16, 12, 8])
@pytest.mark.parametrize("at", [0, 2])
def test_a_row_with_commas_among_single_cards(size, at):
    start = parse_board("\n".join([*PLAIN[:at], ", ".join(PLAIN[at : at + 4]), *PLAIN[at + 4 : size]]))
    assert (list(start.board.cards), start.solved) == (PLAIN[:size], ())


@pytest.mark.parametrize(
    "heading",
    [
        ["Connections", "January 4, 2027", "Create four groups of four!"],
        ["Connections", "No. 1303", "By Some Editor"],
        ["CONNECTIONS", "Monday, January 4, 2027", "#1303"],
    ],
)
def test_the_games_heading_is_left_out_and_named(heading):
    start = parse_board("\n".join([*heading, *PLAIN, "Shuffle", "Deselect All", "Submit"]))
    assert list(start.board.cards) == PLAIN
    assert start.notes == (f"Left out, as not cards: {' | '.join(heading)}.",)


@pytest.mark.parametrize("layout", ["lines", "tab grid"])
@pytest.mark.parametrize("solved", [1, 2, 3])
@pytest.mark.parametrize("between", ["\n", ": "])
def test_a_half_played_board_keeps_its_solved_rows(layout, solved, between):
    bands = [f"KINDS OF THING {'ABC'[n]}{between}{row}" for n, row in enumerate(rows(PLAIN, ", ")[:solved])]
    lines = ["Create four groups of four!", *bands, *LAYOUTS[layout](PLAIN[4 * solved :])]
    start = parse_board("\n".join([*lines, "Mistakes Remaining: ● ● ●"]))
    assert (list(start.board.cards), start.mistakes) == (PLAIN, 1)
    assert [card for group in start.solved for card in group] == PLAIN[: 4 * solved]


@pytest.mark.parametrize("groups", [1, 2, 3, 4])
def test_a_groups_title_is_never_part_of_a_card(groups):
    lines = [
        f"{title}: {row}" for title, row in zip(["Fish", "b", "c", "d"], rows(AWKWARD, ", "), strict=True)
    ]
    start = read_boards("\n".join(lines[:groups]), "the text")
    assert (set(start.board.cards), start.solved) == (set(AWKWARD[: 4 * groups]), ())
    assert bool(start.answer) == (groups == 4)


def test_a_solved_row_copied_a_card_to_a_line():
    start = parse_board("\n".join(["TREES", ",\n".join(PLAIN[:4]), *PLAIN[4:]]))
    assert (list(start.board.cards), start.solved) == (PLAIN, (tuple(PLAIN[:4]),))


def test_a_stray_line_beside_typed_groups_is_named():
    lines = [f"Group {title}: {row}" for title, row in zip("abcd", rows(PLAIN, ", "), strict=True)]
    assert read_boards("\n".join([*lines, "YEW"]), "it").notes == ("Left out, as not cards: YEW.",)


def test_typed_groups_that_a_spreadsheet_quoted():
    start = read_boards('"Trees: OAK","ELM","ASH","FIR"\n"Hues: RED","BLUE","TEAL","PINK"', "it")
    assert list(start.board.cards) == PLAIN[:4] + PLAIN[8:12]


def test_numbered_rows_are_no_answer():
    start = read_boards("\n".join(f"Row {n}: {row}" for n, row in enumerate(rows(PLAIN, ", "), 1)), "it")
    assert (list(start.board.cards), start.answer, start.solved) == (PLAIN, None, ())


def test_case_is_kept():
    assert parse_board("oak\nElm\nASH\nfIr").board.cards == ("oak", "Elm", "ASH", "fIr")


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("100,200,300,400", ("100", "200", "300", "400")),
        ("1,000\n20,000\n300,000\n1,000,000", ("1,000", "20,000", "300,000", "1,000,000")),
        ('"OAK, ELM, ASH, FIR', ('"OAK', "ELM", "ASH", "FIR")),
        ("1,234,OAK,ELM,ASH", ("1,234", "OAK", "ELM", "ASH")),
        ("HELLO, DOLLY\nCATS\nRENT\nHAIR", ("HELLO, DOLLY", "CATS", "RENT", "HAIR")),
        ("ICE CREAM\nHOT DOG\nFISH CAKE\nPOT PIE", ("ICE CREAM", "HOT DOG", "FISH CAKE", "POT PIE")),
        ('"WOW"\nOAK\nELM\nASH', ('"WOW"', "OAK", "ELM", "ASH")),
    ],
)
def test_marks_inside_cards(text, cards):
    assert parse_board(text).board.cards == cards


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n".join(rows(["ICE CREAM", *PLAIN[1:]], " ")), '"ICE CREAM ELM ASH FIR" has 5 words for 4 cards'),
        ("\n".join(rows([f"BIG {card}" for card in PLAIN[:4]] + PLAIN[4:12], " ")), "8 words for 4"),
        (" ".join(["ICE CREAM", *PLAIN[1:]]), "17 words for 16 cards"),
        ("\n".join(["YEW", *PLAIN]), "has 17: YEW . OAK.*If the first line is a title"),
        ("\n".join([*PLAIN, "YEW", "BAY", "BOX", "GUM"]), "has 20: OAK.*Larger boards cannot be solved.$"),
        ("-" * 9000 + "x", "has 1"),
        ("[" * 9000 + "]" * 9000, "has 1"),
        ("\n".join(rows(["GAME", *PLAIN[1:]], ", ")), "GAME is on the board twice"),
        (" \n,,,\n", "no cards"),
        ("OAK\n" * 6000, "at most 20,000"),
        ("OAK\nELM\nASH\n\x1b[2J", "cannot be printed"),
        ("\n".join(PLAIN).encode("utf-16-le").decode(), "UTF-8"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(text)


@given(st.text(' \n\t,;|"[]-AB10.', max_size=60))
@settings(max_examples=1000)
def test_any_text_gives_a_board_or_a_sentence(text):
    try:
        assert len(parse_board(text).board) in (4, 8, 12, 16)
    except InputError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    "arguments",
    [AWKWARD, [", ".join(AWKWARD)], ", ".join(AWKWARD).split(), rows(AWKWARD, ";"), ["\n".join(AWKWARD)]],
)
def test_arguments(arguments):
    text = arguments_as_text(arguments)
    assert (
        list((board_from_arguments(arguments) if text is None else parse_board(text)).board.cards) == AWKWARD
    )


def test_unquoted_arguments_get_advice():
    with pytest.raises(InputError, match=r"has 18: ICE . CREAM.*Put quotes"):
        board_from_arguments(" ".join(AWKWARD).split())


def test_real_boards_survive_every_layout(shared_data):
    for puzzle in json.loads((shared_data / "puzzles" / "train.json").read_text())[::4]:
        cards = [card.strip() for group in puzzle["answers"] for card in group["members"]]
        if all(cards) and max(map(len, cards)) < 16:
            for name, layout in LAYOUTS.items():
                assert list(parse_board("\n".join(layout(cards))).board.cards) == cards, name
