import re
import shlex
from pathlib import Path

import pytest
import typer

from oneaway.cli.app import build_app

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"), *ROOT.glob("data/*/README.md")]
COMMAND = re.compile(r"^(?:\$ |    )?oneaway ([a-z-]+(?: .*)?)$", re.MULTILINE)


def blocks(language):
    for page in sorted(PAGES):
        text = page.read_text(encoding="utf-8").replace("\\\n", " ")
        for block in re.findall(rf"^```(?:{language})\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            yield page.name, block


def transcripts():
    """The commands that are shown with their output and need no file or model."""
    for page, block in blocks("console"):
        for command, output in re.findall(r"^\$ oneaway (.*)\n((?:(?!\$ ).*\n)+)", block, re.MULTILINE):
            if not re.search(r"\.(csv|json|toml)|--date|--solver", command):
                yield pytest.param(command, output, id=f"{page}-{command[:30]}")


@pytest.mark.parametrize(("command", "output"), list(transcripts()))
def test_transcripts_are_real(cli, command, output):
    printed = cli(*shlex.split(command, comments=True)).out
    assert " ".join(printed.split()).startswith(" ".join(output.split()))


def test_every_command_shown_exists_with_its_options():
    commands = typer.main.get_command(build_app([])).commands
    shown = [line for _, block in blocks("console|sh") for line in COMMAND.findall(block)]
    assert len(shown) > 30
    for name, *arguments in (shlex.split(line, comments=True) for line in shown):
        known = {flag for option in commands[name].params for flag in (*option.opts, *option.secondary_opts)}
        assert {argument for argument in arguments if argument.startswith("--")} <= known, name


# The language-model examples need the default model, which is too large for a test.
@pytest.mark.parametrize(
    "code", [pytest.param(b, id=page) for page, b in blocks("python") if "solver=" not in b]
)
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert {"solution", "result"} & names.keys()


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
