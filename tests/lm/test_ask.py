import json
import subprocess
import sys

import pytest

import oneaway
from oneaway.solvers.ask import read_reply

KNOWN = ["oak", "elm", "birch", "violin", "cello", "flute", "red", "blue", "green", "trout", "cod", "carp"]
INVENTED = {
    "qzarl": ["tree", "hardwood"],
    "vxoom": ["instrument", "orchestra"],
    "jwiff": ["color", "shade"],
    "kzupp": ["fish", "seafood"],
}


def test_descriptions_place_unknown_cards_in_one_cached_request(server):
    server.script = lambda request: server.reply(json.dumps(INVENTED))
    solution = oneaway.solve([*KNOWN, *INVENTED], "ask", base_url=server.url)
    expected = {frozenset([*KNOWN[3 * n : 3 * n + 3], card]) for n, card in enumerate(INVENTED)}
    assert {frozenset(group.words) for group in solution.groups} == expected
    assert solution.unknown == []
    assert oneaway.solve([*INVENTED, *KNOWN], "ask", base_url=server.url) == solution
    (request,) = server.requests
    assert request["messages"][-1]["content"].endswith(json.dumps(sorted(INVENTED)))


def test_a_board_that_the_lexicon_describes_needs_no_request(server):
    assert oneaway.solve(KNOWN, "ask", base_url=server.url) == oneaway.solve(KNOWN)
    assert not server.requests


def test_a_useless_reply_leaves_the_cards_unknown(server):
    server.script = lambda request: server.reply("I do not know these words.")
    cards = [*KNOWN, *INVENTED]
    assert oneaway.solve(cards, "ask", base_url=server.url) == oneaway.solve(cards)


@pytest.mark.parametrize(
    "reply",
    ['```json\n{"Café Noir": ["Coffee", "drink"]}\n```', '{"cafe noir": ["coffee", "drink", "bla'],
)
def test_a_fenced_or_cut_off_reply_is_read(reply):
    assert read_reply(reply)["cafenoir"].descriptors == ("coffee", "drink")


def test_it_needs_no_torch(server):
    server.script = lambda request: server.reply(json.dumps(INVENTED))
    solve = f"oneaway.solve({list(INVENTED)!r}, 'ask', base_url={server.url!r})"
    script = f"import sys, oneaway; {solve}; assert 'torch' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert len(server.requests) == 1
