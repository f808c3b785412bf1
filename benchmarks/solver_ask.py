"""What `ask` gains over `instant`, with a real server or with a stand-in that replays written descriptions.

Usage: python benchmarks/solver_ask.py --gaps PUZZLES.json...              lists the cards to describe
       python benchmarks/solver_ask.py --base-url URL PUZZLES.json...
       python benchmarks/solver_ask.py --replay FOLDER PUZZLES.json...     FOLDER is like data/descriptions
"""

import argparse
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from oneaway import stats
from oneaway.lab.metrics import find_hits
from oneaway.lexicon.builder.descriptions import read_descriptions
from oneaway.lexicon.cards import Lookup
from oneaway.puzzle.readers import read_puzzles
from oneaway.solvers.ask import AskSolver
from oneaway.solvers.instant import InstantSolver


def stand_in(folder):
    described = {each.text: each.descriptors for each in read_descriptions(folder)}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send({"data": [{"id": "stand-in"}]})

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            cards = json.loads(request["messages"][-1]["content"].splitlines()[-1])
            reply = json.dumps({card: described.get(card, []) for card in cards})
            self.send({"choices": [{"message": {"content": reply}, "finish_reason": "stop"}]})

        def send(self, body):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def groups_right(solver, puzzles):
    return [np.mean(find_hits(p, [g.words for g in solver.solve(p.board()).groups])) for p in puzzles]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--gaps", action="store_true")
    parser.add_argument("--base-url")
    parser.add_argument("--replay", type=Path)
    parser.add_argument("--weights")
    given = parser.parse_args()
    games = {path.stem: read_puzzles(path).puzzles for path in given.files}
    instant = InstantSolver(weights=given.weights)
    if given.gaps:
        lookups = (Lookup(instant.lexicon, p.board().cards) for puzzles in games.values() for p in puzzles)
        print(*sorted({lookup.texts[card] for lookup in lookups for card in lookup.undescribed}), sep="\n")
        return
    ask = AskSolver(weights=given.weights, base_url=given.base_url or stand_in(given.replay))
    for name, puzzles in games.items():
        scores = {"instant": groups_right(instant, puzzles), "ask": groups_right(ask, puzzles)}
        means = ", ".join(f"{solver} {np.mean(values):.3f}" for solver, values in scores.items())
        print(f"{name}: {len(puzzles)} puzzles, {means}, p = {stats.compare(scores).pairs[0].p_adjusted:.2g}")


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["ONEAWAY_CACHE"]:
        main()
