"""Advice on the player's own guesses."""

from collections.abc import Sequence
from dataclasses import dataclass

from oneaway.play.belief import Basis, Belief
from oneaway.play.wording import listed, percent
from oneaway.puzzle.board import Cards
from oneaway.puzzle.clues import Reply
from oneaway.puzzle.game import Game


@dataclass(frozen=True)
class Rating:
    """The chance of each reply to a guess; None from a solver that states no probabilities."""

    words: list[str]
    source: str
    correct: float | None
    one_away: float | None
    wrong: float | None
    text: str


@dataclass(frozen=True)
class OddCard:
    """The card of a "one away" guess that is likeliest not to belong; None if the solver cannot tell."""

    words: list[str]
    source: str
    card: str | None
    probability: float | None
    text: str


def rate_guess(belief: Belief, game: Game, guess: Sequence[str]) -> Rating:
    cards = game.in_play(guess)
    correct, one_away = belief.chance(cards), belief.chance(cards, sharing=3)
    rest = 1 - correct - one_away
    chances = dict(zip(Reply, (correct, one_away, rest if rest > 1e-9 else 0.0), strict=True))
    likeliest = max(chances, key=chances.__getitem__).spoken
    text = {
        Basis.ANSWER: f"By the puzzle's answer, that guess is {likeliest}.",
        Basis.OPINION: f"By the solver's groups, that guess is {likeliest}; it cannot say how sure it is.",
        Basis.PROBABILITIES: "The solver rates that guess "
        + ", ".join(f"{percent(chance)} {reply.spoken}" for reply, chance in chances.items())
        + ".",
    }[belief.basis]
    named = {card for group in belief.groups for card in group.cards}
    if belief.basis is Basis.OPINION and len(named & set(cards)) < 2:
        text = "The solver grouped too few of those cards to rate that guess."
    stated = {reply.value: belief.stated(chance) for reply, chance in chances.items()}
    return Rating(words=list(cards), source=belief.source, text=text, **stated)


def odd_cards(belief: Belief, game: Game) -> list[OddCard]:
    return [_odd_card(belief, cards) for cards in game.open_one_aways]


def _odd_card(belief: Belief, cards: Cards) -> OddCard:
    chances = {card: belief.chance([other for other in cards if other != card]) for card in cards}
    odd = max(chances, key=chances.__getitem__)
    if not chances[odd]:
        return OddCard(
            list(cards), belief.source, None, None, f"The solver cannot pick one of {listed(cards)}."
        )
    by = "By the puzzle's answer," if belief.basis is Basis.ANSWER else "The solver thinks that"
    text = f"{by} the odd one out of {listed(cards)} is {odd}{belief.how_likely(chances[odd])}."
    return OddCard(list(cards), belief.source, odd, belief.stated(chances[odd]), text)


def outlook(belief: Belief) -> str:
    """How the solver stands, without naming a card."""
    if not belief.groups:
        return "The solver named no group that fits the board and clues."
    if belief.basis is not Basis.PROBABILITIES:
        return "The solver has an answer, but cannot say how sure it is."
    if len(belief.groups) == 1:
        return "Only one group is left."
    chances = [belief.chance(group.cards) for group in belief.groups]
    best, worst = percent(max(chances)), percent(min(chances))
    if best == worst:
        return f"Each of the solver's groups is {best} likely to be right."
    return f"The solver's surest group is {best} likely to be right, and its least sure {worst}."
