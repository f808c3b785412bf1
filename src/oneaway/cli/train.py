"""`oneaway train`."""

from pathlib import Path
from typing import Annotated

import typer

from oneaway.cli.progress import track
from oneaway.errors import InputError


def train(
    puzzles: Annotated[list[str], typer.Argument(help="Puzzle files, `samples` or `archive`.")],
    out: Annotated[Path | None, typer.Option(help="Write the weights to this .npz file.")] = None,
    solver: Annotated[str, typer.Option(help="instant or deep.")] = "instant",
    model: Annotated[str | None, typer.Option(help="deep: another model's hub name or folder.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="A folder made by `oneaway build-lexicon`.")] = None,
    anchors: Annotated[
        int,
        typer.Option(min=200, help="deep: lexicon entries that the model reads, to map it onto the lexicon."),
    ] = 24_000,
    networks: Annotated[int, typer.Option(min=1, max=100, help="Networks in the ensemble.")] = 5,
    epochs: Annotated[int, typer.Option(min=1, max=1000)] = 8,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    scores_out: Annotated[
        Path | None, typer.Option(help="Cross-validate, and write each puzzle's scores to this .npz file.")
    ] = None,
    folds: Annotated[int, typer.Option(min=2, max=10, help="Folds for --scores-out.")] = 5,
) -> None:
    """Train instant or deep on your own puzzles, or deep for another model. Run it again to resume."""
    from oneaway.files import check_output, output_file
    from oneaway.lab.selection import load_puzzles
    from oneaway.lm.model import require_extra

    if solver not in ("instant", "deep"):
        raise InputError(f"Only instant and deep are trained, not {solver}.")
    if model and solver != "deep":
        raise InputError("--model goes with --solver deep.")
    if not (out or scores_out):
        raise InputError("Give --out for the weights, --scores-out for cross-validated scores, or both.")
    inputs = [Path(source).expanduser() for source in puzzles]
    check_output(out, (".npz",), [*inputs, scores_out])
    check_output(scores_out, (".npz",), inputs)
    found = list({each.digest: each for source in puzzles for each in load_puzzles(source).puzzles}.values())
    require_extra("torch")
    import numpy as np

    from oneaway.lexicon.store import open_lexicon
    from oneaway.solvers.learned.fitting import Recipe
    from oneaway.solvers.training import TrainingSet

    training = TrainingSet(found, solver, model, anchors, track, open_lexicon(lexicon))
    recipe, said = Recipe(networks, epochs, seed), []
    if out:
        weights = training.train(recipe, track)
        with output_file(out) as file:
            weights.save(file)
        flags = f"--solver {solver} --weights {out}" + (f" --lexicon {lexicon}" if lexicon else "")
        said.append(f"Trained on {len(found)} puzzles. Use it with {flags}")
    if scores_out:
        scores = training.cross_validated_scores(folds, recipe, track)
        answers, dates = [each.answer for each in training.examples], [str(each.date or "") for each in found]
        with output_file(scores_out) as file:
            np.savez(file, scores=scores, answers=answers, dates=dates)
        said.append(
            f"Wrote the scores of {len(found)} puzzles, each from networks that never saw it, to {scores_out}"
        )
    print(*said, sep="\n")
