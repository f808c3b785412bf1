"""A real `oneaway serve`: the time from a clue to new advice, alone and under load, and its memory.

Usage: python benchmarks/play_server.py PUZZLES [--players 20] [--seconds 60] [--pause 0.5]

Each player plays assisted games on boards from PUZZLES, with the two requests that the page makes for a
clue. If Chromium is on PATH, a clue is also timed in the page, from the click to the painted advice.
"""

import argparse
import asyncio
import itertools
import random
import shutil
import subprocess
import sys
import time

import httpx
import numpy as np
import psutil
from play_browser import chromium

from oneaway.puzzle.readers import read_puzzles

GAMES_ALONE, GAMES_IN_PAGE = 30, 12
TIME_A_CLICK = """reply => new Promise(resolve => {
  const said = document.getElementById("said"), start = performance.now();
  new MutationObserver((_, watcher) => {
    if (said.ariaBusy !== "false") return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  }).observe(said, {attributes: true});
  document.querySelector(`#reply-${reply}`).click();
})"""


class Tally:
    def __init__(self):
        self.openings, self.clues, self.requests, self.errors = [], [], 0, 0


async def play(client, puzzle, tally, pause=0.0):
    """One game that follows the solver's suggestions, with a hint at each turn."""

    async def post(path, **body):
        tally.requests += 1
        return (await client.post(path, json=body)).raise_for_status().json()

    position = {"board": {"cards": puzzle.board(random.randrange(1000)).cards}, "guesses": []}
    while True:
        start = time.perf_counter()
        if (await post("api/game", **position))["over"]:
            return
        advice = await post("api/advice", **position, show=["outlook", "next_guess"], hint=2)
        (tally.clues if position["guesses"] else tally.openings).append(time.perf_counter() - start)
        guess = advice["next_guess"]["words"]
        position["guesses"].append({"cards": guess, "reply": puzzle.reply(guess)})
        await asyncio.sleep(random.uniform(0, 2 * pause))


async def alone(url, puzzles):
    tally = Tally()
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as client:
        await play(client, next(puzzles), Tally())  # the solver loads at its first board
        for puzzle in itertools.islice(puzzles, GAMES_ALONE):
            await play(client, puzzle, tally)
    report("one player, a new board", tally.openings)
    report("one player, a clue", tally.clues)


async def crowd(url, puzzles, server, options):
    tally, megabytes = Tally(), []

    async def player(client):
        await asyncio.sleep(random.uniform(0, 2 * options.pause))
        while True:
            try:
                await play(client, next(puzzles), tally, options.pause)
            except httpx.HTTPError:
                tally.errors += 1

    clients = [httpx.AsyncClient(base_url=url, trust_env=False) for _ in range(options.players)]
    players = [asyncio.create_task(player(client)) for client in clients]
    for _ in range(6):
        await asyncio.sleep(options.seconds / 6)
        megabytes.append(round(psutil.Process(server.pid).memory_info().rss / 1e6))
    for task in players:
        if task.done():
            task.result()  # a fault in the benchmark itself
        task.cancel()
    report(f"{options.players} players, a clue", tally.clues)
    print(f"  {len(tally.openings)} games, {tally.requests} requests, {tally.errors} errors")
    print(f"  server memory every {options.seconds / 6:.0f} s, in MB: {megabytes}")


def in_page(url, puzzles):
    seconds = []
    with chromium() as browser:
        page = browser.new_page()
        for puzzle in itertools.islice(puzzles, GAMES_IN_PAGE):
            page.goto(url)
            page.fill("#typed", "\n".join(puzzle.board().cards))
            page.click("#typed-form button")
            while not page.is_visible("#result"):
                page.click("#next-guess")
                page.click("text=Select these")
                guess = page.locator(".tile[aria-pressed=true]").all_text_contents()
                seconds.append(page.evaluate(TIME_A_CLICK, puzzle.reply(guess)))
    report("in Chromium, a clue", seconds)


def report(name, seconds):
    median, slow = np.percentile(seconds, [50, 95]) * 1000
    print(f"{name}: median {median:.0f} ms, p95 {slow:.0f} ms, of {len(seconds)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles")
    parser.add_argument("--players", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pause", type=float, default=0.5, help="mean seconds between a player's clues")
    options = parser.parse_args()
    random.seed(0)
    puzzles = itertools.cycle(read_puzzles(options.puzzles).puzzles)
    command = [sys.executable, "-m", "oneaway", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[1]
            asyncio.run(alone(url, puzzles))
            if shutil.which("chromium"):
                in_page(url, puzzles)
            asyncio.run(crowd(url, puzzles, server, options))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
