"""The results that users get: findings, with their words, tables and plots."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from oneaway.stats.display.document import Document, Printable
from oneaway.stats.display.factors import factors_report, factors_verdict
from oneaway.stats.display.methods import methods, table_methods
from oneaway.stats.display.report import comparison_report
from oneaway.stats.display.results_table import table_report, table_verdict
from oneaway.stats.display.verdict import verdict
from oneaway.stats.results import Findings, TableFindings
from oneaway.stats.sweeps.results import SweepFindings

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


@dataclass(frozen=True, repr=False)
class Comparison(Findings, Printable):
    """The models, best first, and a test of each pair. Print it, or show it in a notebook."""

    @classmethod
    def of(cls, findings: Findings) -> Self:
        return cls(**_fields(findings))

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        return verdict(self)

    @property
    def methods(self) -> str:
        """What was done, to paste into a paper."""
        return methods(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for strict JSON."""
        return {
            "read_as": self.read_as,
            "verdict": self.verdict,
            **{name: list(own) if isinstance(own, tuple) else own for name, own in _fields(self).items()},
            "models": [dict(vars(model)) for model in self.models],
            "pairs": [dict(vars(pair)) for pair in self.pairs],
            "best": self.best and list(self.best),
            "mean_ranks": self.mean_ranks,
            "friedman": self.friedman and asdict(self.friedman),
            "methods": self.methods,
        }

    def plot(self, kind: str | None = None) -> "Figure":
        """A critical-difference diagram (`kind="ranks"`) or an interval plot (`"intervals"`).

        The default is the diagram wherever it applies: three or more paired models, and no baseline.
        """
        from oneaway.stats.display.plots import comparison_plot

        return comparison_plot(self, kind)

    def _document(self, full: bool) -> Document:
        return comparison_report(self, full)


@dataclass(frozen=True, repr=False)
class ResultsTable(TableFindings, Printable):
    """Models by tasks: a `Comparison` for each task in `by`, and one over them all."""

    by: dict[str, Comparison]  # type: ignore[assignment]
    overall: Comparison

    @classmethod
    def of(cls, findings: TableFindings) -> Self:
        parts: dict[str, Any] = {
            "by": {name: Comparison.of(own) for name, own in findings.by.items()},
            "overall": Comparison.of(findings.overall),
        }
        return cls(**_fields(findings) | parts)

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        return table_verdict(self)

    @property
    def methods(self) -> str:
        """What was done, to paste into a paper."""
        return table_methods(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for strict JSON."""
        return {
            "read_as": self.read_as,
            "verdict": self.verdict,
            **{name: list(own) if isinstance(own, tuple) else own for name, own in _fields(self).items()},
            "by": {name: own.to_dict() for name, own in self.by.items()},
            "overall": self.overall.to_dict(),
            "methods": self.methods,
        }

    def plot(self) -> "Figure":
        """Task by task, each model's difference from the baseline or the overall leader."""
        from oneaway.stats.display.plots import table_plot

        return table_plot(self)

    def _document(self, full: bool) -> Document:
        return table_report(self, full)


@dataclass(frozen=True, repr=False)
class Factors(SweepFindings, Printable):
    """The settings, strongest first. Print it, or show it in a notebook."""

    @property
    def verdict(self) -> str:
        """The finding in plain words."""
        return factors_verdict(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for strict JSON."""
        return {"read_as": self.read_as, "verdict": self.verdict, **asdict(self)}

    def plot(self, kind: str | None = None) -> "Figure":
        """Each setting's curve (`kind="curves"`), or the straight-line trends (`"coefficients"`)."""
        from oneaway.stats.display.plots import factors_plot

        return factors_plot(self, kind)

    def _document(self, full: bool) -> Document:
        return factors_report(self)
