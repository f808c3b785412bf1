"""The report as one HTML file that needs no network."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from oneaway.lab import published
from oneaway.lab.metrics import HEADLINE, MEANINGS, written
from oneaway.lab.report import charts
from oneaway.lab.report.findings import Findings
from oneaway.lab.report.standings import HELD_BACK
from oneaway.puzzle.puzzle import COLOURS


def _rounded(value: float | None) -> float | None:
    return value and float(f"{value:.3f}")


def _script_data(findings: Findings) -> dict[str, Any]:
    """What the pair table and the puzzle browser draw from. They draw a run or a puzzle at a time."""
    number = {entry.name: n for n, entry in enumerate(findings.entries)}
    return {
        "runs": [
            {
                "name": entry.name,
                # A digit per puzzle: the groups found, or 9 where the run lacks the puzzle.
                "found": (np.nan_to_num(entry.scores["groups"] * 4, nan=9) + ord("0"))
                .astype(np.uint8)
                .tobytes()
                .decode(),
                "predictions": entry.predictions,
            }
            for entry in findings.entries
        ],
        "pairs": [
            [
                number[p.a],
                number[p.b],
                p.n,
                *map(_rounded, (p.difference, p.low, p.high)),
                f"{p.p_adjusted:.2g}",
                int(p.significant),
            ]
            for p in sorted(findings.pairs, key=lambda p: sorted((number[p.a], number[p.b])))
        ],
        "puzzles": [
            {
                "date": puzzle.date and str(puzzle.date),
                "id": id,
                "groups": [[c.title, c.cards, c.level] for c in puzzle.groups],
            }
            for id, puzzle in zip(findings.scores.ids, findings.scores.puzzles, strict=True)
        ],
    }


def render(findings: Findings) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters |= {"written": written, "image": charts.as_image}
    charted, metric, entries = findings.charted, findings.metric, findings.entries
    return templates.get_template("report.html").render(
        findings=findings,
        scores=findings.scores,
        metric=metric,
        most=HEADLINE[metric][1],
        held_back=HELD_BACK,
        meanings=MEANINGS,
        others=[name for name in HEADLINE if name != metric],
        source=published.SOURCE if any(entry.run.published for entry in entries) else None,
        colours=[colour for colour in COLOURS if any(colour in entry.by_colour for entry in entries)],
        knowledge=sorted({kind for entry in entries for kind in entry.by_knowledge}),
        time_chart=charts.accuracy_against_time(charted, metric),
        auc_charts=charts.auc_against_accuracy(charted, metric),
        reliability=charts.reliability(charted),
        data=_script_data(findings),
    )
