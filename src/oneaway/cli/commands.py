"""The commands, in the order that `--help` lists them."""

# Command name -> "module:function" in this package. Only the command that runs is imported.
COMMANDS = {
    "solve": "solve:solve",
    "hint": "hint:hint",
    "play": "play:play",
    "review": "review:review",
    "check": "check:check",
    "serve": "serve:serve",
    "site": "site:site",
    "eval": "evaluate:evaluate",
    "grid": "grid:grid",
    "report": "report:report",
    "import-published": "published:import_published",
    "compare": "compare:compare",
    "factors": "factors:factors",
    "power": "power:power",
    "train": "train:train",
    "build-lexicon": "build_lexicon:build_lexicon",
}
