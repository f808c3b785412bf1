import base64
import json
import mimetypes

import pytest

from oneaway.puzzle.samples import sample_puzzles

PUZZLE = sample_puzzles()[0]
CARDS = list(PUZZLE.board().cards)
GROUPS = [list(group.cards) for group in PUZZLE.groups]
NEAR = [*GROUPS[0][:3], GROUPS[1][0]]
MISSES = [{"cards": cards} for cards in zip(*GROUPS, strict=True)]
EXAMPLE = {"example": 1}


@pytest.mark.parametrize("alternatives", [0, 2])
def test_solve_returns_what_the_command_prints(client, cli, alternatives):
    body = {"cards": CARDS[::-1], "correct": [GROUPS[3]], "one_away": [NEAR], "alternatives": alternatives}
    clues = ["--correct", ",".join(GROUPS[3]), "--one-away", ",".join(NEAR), "--alternatives", alternatives]
    printed = json.loads(cli("solve", *CARDS, *clues, "--json").out)
    assert client.post("/api/solve", json=body).json() == printed


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("solve", {}, "lacks cards"),
        ("solve", [], "JSON object"),
        ("solve", {"cards": CARDS[:15]}, "has 15"),
        ("solve", {"cards": [1, 2, 3, 4]}, "cards.0 is wrong"),
        ("solve", {"cards": ["A", "B", "C", "\ud800"]}, "cannot be printed"),
        ("solve", {"cards": CARDS, "wrong": [["A", "B", "C", "D"]]}, "A is not on the board"),
        ("solve", {"cards": CARDS, "correct": [GROUPS[0]], "wrong": [NEAR]}, "contradict"),
        *(
            ("solve", {"cards": CARDS, key: "x"}, f"cannot set {key}")
            for key in ("solver", "model", "base_url")
        ),
        ("board", {"text": "A, B, C"}, "has 3"),
        ("game", {"board": {}}, "exactly one"),
        ("game", {"board": {"example": 1, "cards": CARDS}}, "exactly one"),
        ("game", {"board": {"file": "board.txt"}}, "cannot set board.file"),
        ("game", {"board": {"date": "../2024-05-01.json"}}, "not a date"),
        ("game", {"board": {"date": "2024-05-03"}}, "no puzzle for 2024-05-03"),
        ("game", {"board": {"answer": [{"cards": CARDS}]}}, "four groups"),
        ("game", {"board": {"cards": CARDS}, "guesses": MISSES[:1]}, "needs its reply"),
        ("game", {"board": EXAMPLE, "guesses": [{"cards": []}]}, "four different cards"),
        ("game", {"board": EXAMPLE, "guesses": MISSES[:1] * 2}, "guessed already"),
        ("game", {"board": EXAMPLE, "guesses": [*MISSES, {"cards": NEAR}]}, "game is over"),
        ("game", {"board": {"example": True}}, "board.example is wrong"),
        ("game", {"board": EXAMPLE, "guesses": [{"cards": NEAR, "reply": []}]}, "one of correct, one_away"),
        ("read", {"file": base64.b64encode("CAFÉ, A, B, C".encode("cp1252")).decode()}, "not UTF-8"),
        ("respell", {"board": {"cards": CARDS}, "card": CARDS[0], "spelling": CARDS[1]}, "twice"),
        ("screenshot", {"tiles": []}, "no Connections board"),
        ("advice", {"board": EXAMPLE, "hint": 6}, "hint is wrong"),
        ("solver-game", {"board": {"cards": CARDS}}, "answer is known"),
    ],
)
def test_bad_input_gets_one_sentence(client, path, body, cause):
    response = client.post(
        f"/api/{path}", content=json.dumps(body), headers={"Content-Type": "application/json"}
    )
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("content", [b"{", b"\xff\xfe\xfd", b"[" * 50_000, b""])
def test_broken_json_is_refused(client, content):
    response = client.post("/api/solve", content=content, headers={"Content-Type": "application/json"})
    assert response.is_client_error
    assert isinstance(response.json()["detail"], str)


def test_a_failed_download_is_not_the_players_fault(client):
    response = client.post("/api/game", json={"board": {"date": "2024-05-02"}})
    assert response.status_code == 503
    assert response.json()["detail"].startswith("Cannot download the puzzle for 2024-05-02. Check")


def test_scripts_are_scripts_whatever_the_system_says(client, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert client.get("/static/page.js").headers["content-type"].startswith("text/javascript")


def test_a_read_board_can_be_played_as_it_is(client):
    text = "\n".join(["A TITLE", ", ".join(GROUPS[0]), *(card for group in GROUPS[1:] for card in group)])
    game = client.post("/api/game", json={"board": client.post("/api/board", json={"text": text}).json()})
    assert [group["cards"] for group in game.json()["found"]] == GROUPS[:1]


@pytest.mark.parametrize(
    ("earlier", "summary"),
    [
        ({}, "You won."),
        ({"earlier_mistakes": 0}, "You won with no mistakes."),
        (
            {"earlier_mistakes": 2, "earlier_guesses": [{**MISSES[0], "reply": "wrong"}]},
            "You won with 2 mistakes.",
        ),
    ],
)
def test_a_player_who_joins_half_way_is_told_only_what_is_known(client, earlier, summary):
    body = {"board": {"cards": GROUPS[0], **earlier}, "guesses": [{"cards": GROUPS[0], "reply": "correct"}]}
    assert client.post("/api/game", json=body).json()["result"]["summary"] == summary


@pytest.mark.parametrize(
    ("readings", "card", "sure"),
    [
        ([("SP00L", 0.95)], "SPOOL", False),
        ([("HAMMOCX", 0.9), ("HAMMOCK", 0.87)], "HAMMOCK", True),
        ([("QZXWV", 0.99)], "QZXWV", False),
        ([("100", 0.95)], "100", True),
        ([("ICE\nCREAM\n", 0.95)], "ICE CREAM", True),
        ([("", 0)], "CARD (1)", False),
    ],
)
def test_the_word_list_settles_a_screenshots_letters(client, readings, card, sure):
    tiles = [readings, *([(other, 0.95)] for other in ("OAK", "ELM", "ASH"))]
    body = {"tiles": [[{"text": text, "confidence": level} for text, level in tile] for tile in tiles]}
    read = client.post("/api/screenshot", json=body).json()
    assert (read["board"]["cards"][0], read["doubtful"]) == (card, [] if sure else [card])


def test_a_game_keeps_its_answer_until_it_is_over(client):
    body = {"board": {"date": "2024-05-01"}, "guesses": MISSES[:3]}
    playing = client.post("/api/game", json=body)
    assert playing.json()["remaining"] == CARDS
    assert not any(group.title in playing.text for group in PUZZLE.groups)
    lost = client.post("/api/game", json={**body, "guesses": MISSES}).json()
    assert [group["title"] for group in lost["missed"]] == [group.title for group in PUZZLE.groups]
    assert lost["result"]["rows"] == ["🟨🟩🟦🟪"] * 4


def test_advice_holds_only_what_was_asked(client):
    response = client.post("/api/advice", json={"board": EXAMPLE, "show": ["outlook"], "hint": 1})
    assert [name for name, value in response.json().items() if value] == ["hint", "outlook"]
    assert not any(card in response.text for card in CARDS)


def test_a_won_game_gets_no_advice(client):
    body = {"board": EXAMPLE, "guesses": [{"cards": group} for group in GROUPS], "hint": 1}
    assert set(client.post("/api/advice", json=body).json().values()) == {None}


def test_the_solvers_view_never_comes_from_the_answer(client):
    asked = {"show": ["groups", "next_guess"], "hint": 5, "blind": True}
    known, unknown = (
        client.post("/api/advice", json={"board": b, **asked}) for b in (EXAMPLE, {"cards": CARDS})
    )
    assert known.json() == unknown.json()


def test_openapi_describes_solve(client):
    described = client.get("/openapi.json").json()
    assert "/api/solve" in described["paths"]
    fields = described["components"]["schemas"]["SolveRequest"]["properties"]
    assert list(fields) == ["cards", "correct", "one_away", "wrong", "alternatives"]
