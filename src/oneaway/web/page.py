"""What the served page and the static site share."""

import json
from pathlib import Path
from typing import Any

from oneaway.play.hints import LAST_LEVEL
from oneaway.play.share import SQUARES
from oneaway.puzzle.board import GROUP_SIZE
from oneaway.puzzle.clues import Reply
from oneaway.puzzle.game import MISTAKES_ALLOWED
from oneaway.puzzle.puzzle import COLOURS
from oneaway.puzzle.readers import MAX_FILE_BYTES
from oneaway.puzzle.samples import sample_puzzles

STATIC = Path(__file__).with_name("static")


def content_policy(*also_connect: str) -> str:
    """The page loads nothing from elsewhere, and talks only to its own host and to these."""
    connect = " ".join(["'self'", *also_connect])
    return f"default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src {connect}; base-uri 'none'"


def settings_module(root: str, reader: dict[str, str], site: dict[str, Any] | None = None) -> str:
    """settings.js, through which the page learns the game's constants and where its files are."""
    settings = {
        "groupSize": GROUP_SIZE,
        "mistakesAllowed": MISTAKES_ALLOWED,
        "lastHint": LAST_LEVEL,
        "colours": COLOURS,
        "squares": list(SQUARES),
        "replies": {reply.value: reply.spoken.capitalize() for reply in Reply},
        "examples": len(sample_puzzles()),
        "maxFileBytes": MAX_FILE_BYTES,
        "root": root,  # from the scripts' folder to the one that the other paths start from
        "reader": reader,
        "site": site,
    }
    return f"export default {json.dumps(settings)};\n"
