"""The conversation that `oneaway play` holds in a terminal."""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from oneaway.cli.board_input import announced
from oneaway.cli.play_output import show_groups, show_report
from oneaway.errors import InputError, UnavailableError
from oneaway.play.advice import odd_cards, rate_guess
from oneaway.play.adviser import Adviser
from oneaway.play.explanation import evidence_lines
from oneaway.play.hint_progress import SeenHint, continue_hints
from oneaway.play.hints import ANY_GROUP, LAST_LEVEL, Wish
from oneaway.play.red_herrings import red_herrings
from oneaway.play.review import review
from oneaway.play.session import Session
from oneaway.play.share import result, shade, summary
from oneaway.play.wording import listed
from oneaway.puzzle.archive import fetch_puzzle, parse_date
from oneaway.puzzle.board import FULL_BOARD, GROUP_SIZE, Cards, printable
from oneaway.puzzle.clues import Reply
from oneaway.puzzle.game import MISTAKES_ALLOWED
from oneaway.puzzle.puzzle import COLOURS, TrueGroup
from oneaway.puzzle.starting_board import StartingBoard
from oneaway.puzzle.typed_board import parse_board
from oneaway.puzzle.typed_guess import find_card, parse_guess

with suppress(ImportError):
    import readline  # noqa: F401  (gives `input` line editing and history)

_STYLES = [f"black on {colour}" for colour in ("#f9df6d", "#a0c35a", "#b0c4ef", "#ba81c5")]
_REPLIES = {
    **dict.fromkeys(("c", "correct", "y", "yes"), Reply.CORRECT),
    **dict.fromkeys(("o", "one away", "oneaway", "one-away", "1"), Reply.ONE_AWAY),
    **dict.fromkeys(("w", "wrong", "n", "no"), Reply.WRONG),
}


def _ask(prompt: str) -> str | None:
    """A line from the player, or None once input has ended."""
    try:
        return input(prompt)
    except EOFError:
        print()
        return None


def ask_for_board() -> StartingBoard:
    print("Paste or type your cards to be guided, or enter a date (or today) to play that puzzle.")
    print("After fewer than 16 cards, press Enter until the game starts.")
    lines: list[str] = []
    while lines[-2:] != ["", ""] and (line := _ask("> ")) is not None:
        lines.append(line.strip())
        if len(lines) == 1 and re.fullmatch(r"today|yesterday|\d+[-/.]\d+[-/.]\d+", lines[0], re.I):
            return StartingBoard.of(fetch_puzzle(parse_date(line)))
        with suppress(InputError):
            if len(parse_board("\n".join(lines)).board) == FULL_BOARD:
                break
    return announced(parse_board("\n".join(lines)))


class _Conversation(ABC):
    """What both modes share: the board, hints, and a loop that survives a mistyped line."""

    help: str

    def __init__(self, session: Session, adviser: Adviser, blind: bool) -> None:
        self.session, self.adviser, self.blind = session, adviser, blind
        self.console = Console(markup=False, emoji=False, highlight=False)
        self.order = list(session.board.cards)
        self.hints_seen: list[SeenHint] = []
        self.earlier_guesses = len(session.clues)

    @abstractmethod
    def commands(self) -> dict[str, Callable[[], None]]: ...

    @abstractmethod
    def enter(self, guess: Cards) -> None:
        """The player typed four cards."""

    @abstractmethod
    def finish(self) -> None:
        """The game is over. An undo here resumes it."""

    def run(self) -> None:
        self.show_help()
        self.show_board()
        while True:
            if self.session.game.over:
                self.finish()
                if self.session.game.over:
                    self.show_review()
                    return
            line = _ask("> ")
            if line is None or line.strip().lower() in ("q", "quit", "exit"):
                return
            try:
                self.respond(line.strip())
            except (InputError, UnavailableError) as error:
                print(error)

    def respond(self, line: str) -> None:
        shared = {"h": self.hint, "hint": self.hint, "odd": self.odd, "?": self.show_help}
        commands = {
            **shared,
            "herrings": self.herrings,
            "help": self.show_help,
            "": lambda: None,
            **self.commands(),
        }
        word, _, rest = line.partition(" ")
        if line.lower() in commands:
            commands[line.lower()]()
        elif word.lower() == "rate" and rest and not self._is_guess(line):
            guess = self._guess(rest)
            print(rate_guess(self.adviser.belief(self.session, self.blind), self.session.game, guess).text)
        elif word.lower() in ("h", "hint") and not self._is_guess(line):
            self.hint(rest.strip())
        elif line.isalpha():
            print(f"{printable(line)} is not a command; type ? for help.")
        else:
            self.enter(self._guess(line))

    def _guess(self, text: str) -> Cards:
        return self.session.game.in_play(parse_guess(text, self.session.board))

    def _is_guess(self, line: str) -> bool:
        """RATE and HINT can be cards too."""
        try:
            return bool(self._guess(line))
        except InputError:
            return False

    def show_help(self) -> None:
        print(self.help)
        print("Other hints: hint purple (or any colour), hint CARD, hint another, herrings.")

    def hint(self, about: str = "") -> None:
        """`about` is a colour, a card or "another". If BLUE is a card, "blue group" gives the colour."""
        colour, another = about.lower().removesuffix(" group"), about.lower() in ("another", "another group")
        if find_card(about, self.session.board) in self.session.game.remaining:
            wish, another = Wish(card=about), False
        elif colour in COLOURS:
            wish = Wish(colour=colour)
        else:
            wish = ANY_GROUP if another or not about else Wish(card=about)
        belief = self.adviser.belief(self.session, self.blind)
        progress = continue_hints(belief, self.session, self.hints_seen, True, wish, another)
        self.hints_seen, nudge = progress.seen, progress.hint
        assert nudge
        if about or len(nudge.steps) == 1:
            print(nudge.about)
        print(
            f"Hint {nudge.level} of {LAST_LEVEL}: {nudge.steps[-1]}", *evidence_lines(nudge.reasons), sep="\n"
        )

    def herrings(self) -> None:
        print(*red_herrings(self.adviser, self.session, self.blind).lines, sep="\n")

    def show_review(self) -> None:
        print("\nReview", flush=True)
        show_report(review(self.adviser, self.session, self.earlier_guesses).report)

    def odd(self) -> None:
        if not self.session.game.open_one_aways:
            raise InputError("No guess at an unsolved group has been one away.")
        for card in odd_cards(self.adviser.belief(self.session, self.blind), self.session.game):
            print(card.text)

    def show_group(self, group: TrueGroup, place: int) -> None:
        answer = self.session.answer
        name = printable(group.title) or "Solved"
        colour = "" if group.level is None else f" ({COLOURS[group.level]})"
        style = _STYLES[shade(answer, group) if answer else place]
        self.console.print(Text(f" {name}{colour}: {listed(group.cards)} ", style))

    def show_board(self) -> None:
        game = self.session.game
        print()
        for place, group in enumerate(self.session.found):
            self.show_group(group, place)
        if game.over:
            return
        cards = [card for card in self.order if card in game.remaining]
        grid = Table(box=box.ROUNDED, show_header=False, show_lines=True)
        for _ in range(GROUP_SIZE):
            grid.add_column(justify="center", min_width=10, overflow="fold")
        for start in range(0, len(cards), GROUP_SIZE):
            grid.add_row(*(Text(card, "bold") for card in cards[start : start + GROUP_SIZE]))
        self.console.print(grid)
        unsure = " at most (--mistakes sets how many you made earlier)" if game.other_mistakes is None else ""
        print(f"Mistakes left: {game.mistakes_left} of {MISTAKES_ALLOWED}{unsure}")


class AssistedGame(_Conversation):
    """The game runs elsewhere: the solver proposes, and the player passes on each reply."""

    help = (
        "Make the guess in your game, then give its reply: c (correct), o (one away) or w (wrong).\n"
        "Or type four cards to guess those instead. Also: hint, odd, undo, quit, ? for help."
    )
    proposal: Sequence[str] = ()

    def commands(self) -> dict[str, Callable[[], None]]:
        replies = {word: partial(self.mark, reply) for word, reply in _REPLIES.items()}
        return {**replies, "u": self.undo, "undo": self.undo}

    def show_board(self) -> None:
        super().show_board()
        self.proposal = ()
        if self.session.game.over:
            return
        self.proposal = self.adviser.next_guess(self.session)
        if self.proposal:
            belief = self.adviser.belief(self.session, blind=True)
            print(f"Try: {listed(self.proposal)}{belief.how_likely(belief.chance(self.proposal))}")
        else:
            print("The solver has no guess that the rules allow; type four cards of your own.")

    def enter(self, guess: Cards) -> None:
        self.session.game.after(guess, Reply.WRONG)  # refuses a repeat before the player spends a turn on it
        self.proposal = guess
        print(rate_guess(self.adviser.belief(self.session, blind=True), self.session.game, guess).text)
        print(f"What did the game say to {listed(guess)}? (c, o or w)")

    def mark(self, reply: Reply) -> None:
        if not self.proposal:
            raise InputError("Type the four cards that you guessed first.")
        self.session = self.session.after([(self.proposal, reply)])
        self.show_board()

    def undo(self) -> None:
        undone = self.session.undone()
        print(f"Took back {self.session.clues[-1]}.")
        self.session, self.earlier_guesses = undone, min(self.earlier_guesses, len(undone.clues))
        self.show_board()

    def finish(self) -> None:
        print(summary(self.session.game))
        if self.session.game.won:
            return
        if (_ask("Type undo if that was a slip, or press Enter: ") or "").strip().lower() in ("u", "undo"):
            self.undo()
        elif groups := self.adviser.solution(self.session.board, self.session.clues).groups:
            print("The solver's view of the rest:")
            show_groups(groups)


class OwnGame(_Conversation):
    """The puzzle is played here, under the NYT's rules."""

    help = (
        "Type four cards to guess them. The fourth mistake loses.\n"
        "Also: hint, rate A, B, C, D, odd (of a one-away guess), shuffle, quit, ? for help."
    )

    def commands(self) -> dict[str, Callable[[], None]]:
        return {"s": self.shuffle, "shuffle": self.shuffle, "u": self.no_undo, "undo": self.no_undo}

    def shuffle(self) -> None:
        random.shuffle(self.order)
        self.show_board()

    def no_undo(self) -> None:
        print("The rules allow no undo.")

    def enter(self, guess: Cards) -> None:
        self.session = self.session.after([(guess, None)])
        print(f"{self.session.clues[-1].reply.spoken.capitalize()}.")
        self.show_board()

    def finish(self) -> None:
        answer = self.session.answer
        assert answer
        if self.session.missing:
            print("You missed:")
        for group in self.session.missing:
            self.show_group(group, 0)
        own = result(self.session.game, answer)
        print(f"\n{own.summary}\n\n{own.shared}\n", flush=True)
        solvers = self.adviser.own_result(answer)
        print("\n".join([solvers.summary, *solvers.rows]))
