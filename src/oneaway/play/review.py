"""A look back at a game: how good each guess was, given what the player knew at the time."""

from collections.abc import Sequence
from dataclasses import dataclass

from oneaway.play.adviser import Adviser
from oneaway.play.difficulty import Difficulty, difficulty
from oneaway.play.explanation import ExplainedGroup, solvers_theme
from oneaway.play.session import Session
from oneaway.play.wording import Section, listed, percent
from oneaway.puzzle.board import GROUP_SIZE, Cards, printable
from oneaway.puzzle.clues import Clue, Reply
from oneaway.puzzle.game import Game
from oneaway.solvers.solution import Group

# Another guess is named only if its chance was higher by this much.
_WORTH_NAMING = 0.05


@dataclass(frozen=True)
class ReviewedGuess:
    words: list[str]
    reply: Reply
    probability: float | None  # that it was correct, given the replies before it
    reaching_for: str | None  # the theme that a miss was probably after
    likelier: list[str] | None
    likelier_probability: float | None
    lines: list[str]


@dataclass(frozen=True)
class Review:
    guesses: list[ReviewedGuess]
    groups: list[Group]  # the answer or, where it is not known, the solved groups
    difficulty: Difficulty | None
    report: list[Section]


def review(adviser: Adviser, session: Session, earlier: int = 0) -> Review:
    """The first `earlier` guesses were made before the player joined, in no known order, so are left out."""
    groups = adviser.true_groups(session)
    guesses = [
        _review_guess(adviser, Session(Game(session.board, session.clues[:at])), clue, groups)
        for at, clue in enumerate(session.clues)
        if at >= earlier
    ]
    rated = difficulty(adviser, session)
    notes = [rated.text] if rated else []
    if session.answer and adviser.trained_on(session.answer):
        notes.append(
            "The solver was trained on this puzzle, so its chances are surer than a player's could be."
        )
    report = [
        Section(f"{number}. {listed(guess.words)}: {guess.reply.spoken}", guess.lines)
        for number, guess in enumerate(guesses, earlier + 1)
    ]
    report += [group.section() for group in groups]
    report += [Section("Difficulty", notes)] if notes else []
    return Review(guesses, [group.as_group() for group in groups], rated, report)


def _review_guess(
    adviser: Adviser, before: Session, clue: Clue, groups: Sequence[ExplainedGroup]
) -> ReviewedGuess:
    words = list(clue.cards)
    if len(before.game.remaining) == GROUP_SIZE:
        return ReviewedGuess(words, clue.reply, 1.0, None, None, None, ["Only these four were left."])
    belief = adviser.belief(before)
    chance = belief.chance(words)
    lines = []
    if belief.stated(chance) is not None:
        known = f"From what you knew, the solver rates it {percent(chance)} likely."
        lines.append(known if chance else "The replies so far had already ruled it out.")
    aim = None
    if clue.reply is not Reply.CORRECT:
        aim, sentence = _reaching_for(adviser, before, clue.cards, groups)
        lines += [sentence] if sentence else []
    best = adviser.next_guess(before)
    if not best or belief.chance(best) < chance + _WORTH_NAMING:
        return ReviewedGuess(words, clue.reply, belief.stated(chance), aim, None, None, lines)
    right = any(set(best) == set(group.cards) for group in groups)
    settled = right or any(set(best) & set(group.cards) for group in groups)
    outcome = f", which was {'right' if right else 'not right'}" if settled else ""
    lines.append(f"The solver preferred {listed(best)}{belief.how_likely(belief.chance(best))}{outcome}.")
    return ReviewedGuess(
        words, clue.reply, belief.stated(chance), aim, best, belief.stated(belief.chance(best)), lines
    )


def _reaching_for(
    adviser: Adviser, before: Session, guess: Cards, groups: Sequence[ExplainedGroup]
) -> tuple[str | None, str | None]:
    """The theme behind a miss, and a sentence on it."""
    shares = {group: [card for card in guess if card in group.cards] for group in groups}
    for group, cards in shares.items():
        if len(cards) == GROUP_SIZE - 1:
            (odd,), (missing,) = set(guess) - set(group.cards), set(group.cards) - set(guess)
            trap = f" {odd} fits too, but is needed elsewhere." if odd in group.theme.also_fit else ""
            return group.name, f"You were probably after {group.name}: it has {missing}, not {odd}.{trap}"
    if theme := solvers_theme(adviser.reading(before.board), guess).text:
        return theme, f"You were probably after a red herring: {printable(theme)}."
    pairs = [
        f"{' and '.join(cards)} are in {group.name}" for group, cards in shares.items() if len(cards) == 2
    ]
    if pairs:
        return None, f"{'; '.join(pairs)}."
    return None, "Each card is from a different group." if sum(map(bool, shares.values())) == 4 else None
