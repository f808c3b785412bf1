import json

import pytest

from oneaway.puzzle.puzzle import Puzzle, TrueGroup
from oneaway.solvers.registry import make_solver, solver_options

GROUPS = {
    "TREES": ("OAK", "ELM", "ASH", "FIR"),
    "COLOURS": ("RED", "BLUE", "PINK", "TEAL"),
    "BIRDS": ("WREN", "HAWK", "DOVE", "CROW"),
    "METALS": ("TIN", "GOLD", "IRON", "ZINC"),
}


@pytest.fixture
def puzzle():
    return Puzzle(tuple(TrueGroup(title, cards) for title, cards in GROUPS.items()))


class Oracle:
    """Scripts the server as a model that knows `GROUPS`. Tests change `yes` and `writes` to make it err."""

    def __init__(self, server):
        self.server, server.script = server, self._reply
        self.groups = [[card.lower() for card in cards] for cards in GROUPS.values()]
        self.yes = lambda cards: 0.9 if self.related(cards) else 0.1
        self.writes = lambda question: self.groups
        self.asked = []

    def related(self, cards):
        return any(set(cards) <= set(group) for group in self.groups)

    def solver(self, **options):
        return make_solver(solver_options(base_url=self.server.url, **options))

    def _reply(self, request):
        question = request["messages"][-1]["content"]
        if not request.get("logprobs"):
            groups = [{"theme": f"like {words[0]}", "words": words} for words in self.writes(question)]
            return self.server.reply(json.dumps({"groups": groups}))
        cards = tuple(question.rpartition(": ")[2].split(", "))
        self.asked.append(cards)
        return self.server.listing(yes=self.yes(cards) / 2, no=(1 - self.yes(cards)) / 2)


@pytest.fixture
def oracle(server):
    return Oracle(server)


@pytest.fixture
def found(puzzle):
    """How many of a solution's groups are right."""
    return lambda solution: sum(puzzle.reply(group.words) == "correct" for group in solution.groups)
