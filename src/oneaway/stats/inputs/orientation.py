"""Which way round a bare table is, and whether its numbers are scores at all."""

import numpy as np

from oneaway.stats.errors import StatsError, listing, option
from oneaway.stats.inputs import headings
from oneaway.stats.inputs.columns import KEYS, MANY_COLUMNS, Columns
from oneaway.stats.inputs.headings import is_metric, is_summary, which_side
from oneaway.stats.inputs.options import find_names
from oneaway.stats.inputs.sheets import Sheet


def model_columns(sheet: Sheet, columns: Columns) -> list[str]:
    """The columns that name the models; none if the headings do."""
    options, scores = columns.options, columns.with_role("score")
    if options.model_column:
        return find_names(options.model_column, list(columns.roles), "column")
    if options.models_in == "columns" or (columns.models_asked and not options.models_in):
        return []
    named = sorted(
        columns.with_role("model"), key=lambda name: (name in columns.numbers, headings.precedence(name))
    )
    keys, chosen = columns.with_role(*KEYS, "metric"), list[str]()
    for name in named:  # `model` and `method` together, where it takes both to tell rows apart
        chosen += [name] * (columns.count(*chosen, name) > columns.count(*chosen))
    if chosen:
        may_be_swapped = not options.models_in and len(scores) > 1 and not keys
        if may_be_swapped and which_side(columns.values(chosen[0]), scores) < -1:
            raise _either_way(columns.values(chosen[0]), scores)
        return chosen

    taken = {*columns.numbers, options.cluster, options.by}
    texts = [
        name
        for name in columns.with_role("", "index", "condition", "about")
        if name not in taken and len(columns.values(name)) > 1
    ]
    are_metrics = all(is_metric(name) or is_summary(name, "centres", strictly=True) for name in scores)
    are_metrics &= not keys or any(map(is_metric, scores))  # beside items, Mean and Median are models
    are_no_models = are_metrics or len(scores) == 1 or headings.role_of_values(scores) == "fold"
    if options.models_in == "rows" or are_no_models or find_names(options.metrics, scores, None):
        return _among_labels(columns, texts, named)
    corner = next((name for name in texts if columns.roles[name] in ("", "index", "condition")), None)
    if corner is None or keys or headings.role_of_values(columns.values(corner)):
        sides = [columns.values(name) for name in [*filter(None, [corner]), *columns.with_role("task")]]
        if any(which_side(side, scores) > 1 for side in sides or [[]]):
            raise _either_way(sides[0] if sides else ["the rows (name them in a column)"], scores)
        return []
    return [corner] if _are_rows_models(sheet, columns, corner) else []


def _among_labels(columns: Columns, texts: list[str], constant: list[str]) -> list[str]:
    """The scores are metrics, so some other column must name the models."""
    options, height = columns.options, len(columns.cells)
    texts = [name for name in texts if headings.role_of_values(columns.values(name)) != "condition"]
    last_resorts = columns.with_role("run", *["task", "item"] * bool(options.models_in))
    texts = texts or [name for name in last_resorts if name not in columns.numbers]
    repeating = [name for name in texts if len(columns.values(name)) < height]
    unique = [name for name in texts if name not in repeating]
    has_keys = any(len(columns.values(name)) > 1 for name in columns.with_role(*KEYS) if name not in texts)
    found = repeating if has_keys or not unique else unique[:1]
    found = [name for name in found if columns.roles[name] != "about"] or found
    if len(found) > 1:
        raise StatsError(
            f"Say with {option('model_column')} whether {listing(found, last='or')} names the models."
        )
    if not found and not constant:
        raise StatsError(
            f"This table has scores ({listing(columns.with_role('score'), 5)}), but nothing to compare them"
            f" by; give a file for each model, name the models' column with {option('model_column')}, or add"
            f" {option('models_in', 'columns')}."
        )
    return found or constant[:1]


def _are_rows_models(sheet: Sheet, columns: Columns, corner: str) -> bool:
    """With names on both sides and no heading to go by."""
    options, rows, scores = columns.options, columns.values(corner), columns.with_role("score")
    asked = [
        options.baseline or "",
        *(options.models.split(",") if isinstance(options.models, str) else options.models),
    ]
    spreads = [columns.spreads[name] for name in scores]
    signs = [  # that the models are in the rows, and that they are in the columns
        (bool(find_names(asked, rows, None)), bool(find_names(asked, scores, None))),
        (any(map(_describes_models, columns.roles)), any(map(_describes_models, rows))),
        (
            headings.role_of_values(scores) not in ("", "model"),
            len(rows) > 500 or len(rows) < len(columns.cells) > 30,
        ),
        (any(own.n and own.width for own in spreads), False),
    ]
    for in_rows, in_columns in signs:
        if in_rows != in_columns:
            return in_rows
    evidence, is_blank = which_side(rows, scores), headings.is_unnamed(corner)
    is_long = len(rows) >= max(20, 3 * len(scores)) and (
        not is_blank or all(set(columns.numbers[name]) <= {0, 1} for name in scores)
    )
    if evidence <= 0 and (is_long or (sheet.has_columns and is_blank)):
        return False
    if evidence and not is_blank:
        return evidence > 0
    raise _either_way(rows, scores)


def _describes_models(label: str) -> bool:
    own = set(headings.words(label))
    return "params" in own or bool(own & {"rank", "wins"} and is_summary(label, "derived"))


def _either_way(rows: list[str], scores: list[str]) -> StatsError:
    return StatsError(
        f"The table does not say which side the models are on; add {option('models_in', 'rows')} for "
        f"{listing(rows, 3)}, or {option('models_in', 'columns')} for {listing(scores, 3)}."
    )


def check_not_predictions(columns: Columns, scores: list[str]) -> None:
    """Predicted labels are no scores: always answering 1 would beat being right."""
    truths = [
        name
        for name in columns.with_role("truth")
        if name not in columns.numbers or len(columns.numbers[name])
    ]
    guesses = columns.with_role("prediction")
    doubtful = [name for name in scores if not is_metric(name) or headings.words(name) == ("score",)]
    for truth in truths:
        numbers, kinds = columns.numbers.get(truth), len(columns.values(truth))
        for name in doubtful:
            own = columns.numbers[name]
            in_unit_range = bool(((own >= 0) & (own <= 1)).all())
            is_graded = is_metric(name) and columns.is_whole(name) and in_unit_range
            if not is_graded and (
                kinds == 2 or (numbers is not None and (not in_unit_range or numbers.max() <= 1))
            ):
                guesses.append(name)
    if scores and not set(guesses) & set(scores):
        return
    if truths:
        otherwise = f", or {option('ignore', truths[0])} if the columns already hold scores" if scores else ""
        raise StatsError(
            f"Beside the column {truths[0]!r}, these look like predictions, not scores; add"
            f" {option('label', truths[0])} to score them{otherwise}."
        )
    if guesses:
        raise StatsError(
            f"Column {guesses[0]!r} holds predictions, not scores; name the true values with"
            f" {option('label')} or {option('reference')}."
        )
    raise StatsError(f"No column holds scores; the columns are {listing(columns.roles)}.")


def odd_column(columns: Columns, scores: list[str], are_models: bool) -> str | None:
    """A column such as a count of parameters, under a heading that does not give it away."""
    scores = [name for name in scores if len(columns.numbers[name]) and not is_summary(name)]
    if len(scores) < 3 or len(scores) > MANY_COLUMNS:
        return None
    largest = {name: np.abs(columns.numbers[name]).max() for name in scores}
    whole = [
        name
        for name in scores
        if columns.is_whole(name) and largest[name] > 1 and "." not in str(columns.cells[name].tolist()[:50])
    ]
    above_one = [
        name
        for name in scores
        if columns.typical(name) > 1 and "%" not in str(columns.cells[name].tolist()[:50])
    ]
    for odd, most in (
        (whole, 100),
        (above_one, 1),
        ([name for name in scores if largest[name] > 100 and not are_models], 100),
    ):
        others = [name for name in scores if name not in odd]
        odd = [name for name in odd if are_models or not headings.names_a_score(name)]
        if (
            odd
            and len(others) >= (2 if are_models and most > 1 else 2 * len(odd))
            and odd[0] not in columns.asked
            and max(largest[name] for name in others) <= most
        ):
            typical = [columns.typical(name) for name in others]
            low, high = np.median(typical) / 5, max(typical) * 1.5
            if unlike := [name for name in odd if not (are_models and low <= columns.typical(name) <= high)]:
                return unlike[0]
    return None
