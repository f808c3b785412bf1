"""How far a player has gone with hints, so that they carry on after a guess and never run ahead."""

from collections.abc import Sequence
from dataclasses import dataclass

from oneaway.play.belief import Belief
from oneaway.play.hints import LAST_LEVEL, Hint, first_lead, give_hint
from oneaway.play.session import Session


@dataclass(frozen=True)
class SeenHint:
    """A level belongs to one group: at the same level, another group would be a spoiler."""

    source: str
    group: int  # its `Session.group_id`
    level: int
    cards: list[int]  # the id of each card given away, in order


@dataclass(frozen=True)
class HintProgress:
    hint: Hint | None  # None until the player asks about a group that is still in play
    seen: list[SeenHint]  # the latest last
    note: str | None = None


def continue_hints(belief: Belief, session: Session, seen: Sequence[SeenHint], more: bool) -> HintProgress:
    """The hints seen so far for the group last asked about that is still open; with `more`, one further."""
    leads = {session.group_id(lead.cards): lead for lead in belief.leads}
    own = [step for step in seen if step.source == belief.source]
    current = next((step for step in reversed(own) if step.group in leads), None)
    if more and not current:
        current = SeenHint(belief.source, session.group_id(first_lead(belief).cards), 0, [])
    if current:
        lead = leads[current.group]
        ids = {card: session.group_id((card,)) for card in lead.cards}
        shown = [card for given in current.cards for card in ids if ids[card] == given]
        hint = give_hint(belief, min(current.level + more, LAST_LEVEL), lead, shown)
        latest = SeenHint(current.source, current.group, hint.level, [ids[card] for card in hint.words])
        return HintProgress(hint, [*(step for step in seen if step != current), latest])
    dropped = own and own[-1].group not in map(session.group_id, session.game.solved)
    note = "The solver no longer believes in the group that it hinted at. Ask for a new hint."
    return HintProgress(None, list(seen), note if dropped else None)
