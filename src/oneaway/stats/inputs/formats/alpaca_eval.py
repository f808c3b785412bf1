"""AlpacaEval's annotations: a preference between 1 (the reference won) and 2 for each instruction."""

from oneaway.stats.errors import StatsError
from oneaway.stats.inputs.formats.file import File, Log


def handles(file: File) -> bool:
    return {"instruction", "preference"} <= file.first.keys()


def read(file: File) -> Log:
    scores = []
    for record in file.records or []:
        preference = float(
            -1 if record["preference"] is None else record["preference"] or 1.5
        )  # 0 was a draw
        if preference != -1 and (preference < 1 or preference > 2):
            raise StatsError(f"an AlpacaEval preference is -1, 0 or between 1 and 2, not {preference:g}")
        labels = {
            "model": record.get("generator_2"),
            "item": record["instruction"],
            "dataset": record.get("dataset"),
        }
        score = None if preference == -1 else preference - 1  # -1 is a judgement that failed
        scores.append(
            {
                **labels,
                "metric": "win_rate",
                "score": score,
                "lower": False,
                "against": record.get("generator_1"),
            }
        )
    models = {score["model"] for score in scores}
    if len(models) > 1:
        return Log("AlpacaEval", scores, None)
    return Log("AlpacaEval", [score | {"model": None} for score in scores], models.pop())
