"""How far a player has gone with hints, so that they carry on after a guess and never run ahead."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from oneaway.errors import InputError
from oneaway.play.belief import Belief
from oneaway.play.hints import ANY_GROUP, LAST_LEVEL, Hint, Wish, give_hint, pick_group
from oneaway.play.session import Session


@dataclass(frozen=True)
class SeenHint:
    """A level belongs to one group: at the same level, another group would be a spoiler."""

    source: str
    group: int  # its `Session.group_id`
    level: int
    cards: list[int]  # the id of each card given away or asked about, in order


@dataclass(frozen=True)
class HintProgress:
    hint: Hint | None  # None until the player asks about a group that is still in play
    seen: list[SeenHint]  # the latest last
    note: str | None = None


def continue_hints(
    belief: Belief,
    session: Session,
    seen: Sequence[SeenHint],
    more: bool,
    wish: Wish = ANY_GROUP,
    another: bool = False,
) -> HintProgress:
    """The hints seen so far for the group last asked about that is still open; with `more`, one further.

    A `wish`, or `another`, turns to a different group. Hints seen for that one are first shown again.
    """
    groups = {session.group_id(group.cards): group for group in belief.groups}
    own = [step for step in seen if step.source == belief.source]
    current = next((step for step in reversed(own) if step.group in groups), None)
    if another:
        if len(groups) == 1:
            raise InputError("There is no other group left.")
        wish = Wish(group=(list(groups).index(current.group) + 1 if current else 1) % max(len(groups), 1) + 1)
    named: list[str] = []
    if wish != ANY_GROUP or (more and not current):
        group, named = pick_group(belief, session, wish)
        new = SeenHint(belief.source, session.group_id(group.cards), 0, [])
        wanted = next((step for step in own if step.group == new.group), new)
        current, more = wanted, wanted in (current, new)
    if current:
        group = groups[current.group]
        ids = {card: session.group_id((card,)) for card in group.cards}
        shown = [*(card for given in current.cards for card in ids if ids[card] == given), *named]
        hint = give_hint(belief, min(current.level + more, LAST_LEVEL), group, shown, wish)
        latest = replace(current, level=hint.level, cards=[ids[card] for card in hint.words or shown])
        return HintProgress(hint, [*(step for step in seen if step != current), latest])
    dropped = own and own[-1].group not in map(session.group_id, session.game.solved)
    note = "The solver no longer believes in the group that it hinted at. Ask for a new hint."
    return HintProgress(None, list(seen), note if dropped else None)
