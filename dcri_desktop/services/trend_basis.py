"""What trends are measured against: the chosen baseline, and the batches made."""

from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.periods import Span, Unit
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.wording import counted
from dcri_desktop.readers.production import Production, ProductionTable
from dcri_desktop.services.project import Outcome, Project
from dcri_desktop.services.saved import set_setting, setting_of
from dcri_desktop.stats.limits import FEWEST_PERIODS

__all__ = ["FEWEST_PERIODS", "Production", "ProductionTable"]

_BASELINE, _BATCHES = "baseline", "batch table"


@dataclass(frozen=True)
class Batches:
    file_name: str
    made: dict[date, int]
    finest: Unit  # monthly totals cannot be shared out over weeks

    def serves(self, unit: Unit) -> bool:
        return list(Unit).index(unit) >= list(Unit).index(self.finest)


def chosen_baseline(state: ProjectState) -> Span | None:
    days = setting_of(state, _BASELINE)
    return Span(*map(date.fromisoformat, days)) if days else None


def choose_baseline(project: Project, span: Span | None) -> Outcome:
    if span is None:
        return set_setting(project, _BASELINE, "", None, "Made the baseline automatic")
    if span.months < FEWEST_PERIODS:
        raise UserError(f"A baseline needs at least {FEWEST_PERIODS} months. Choose a longer one.")
    days = [day.isoformat() for day in span]
    return set_setting(project, _BASELINE, span.text, days, f"Set the baseline to {span.text}")


def has_batches(state: ProjectState) -> bool:
    return bool(state.saved_of(_BATCHES))


def batches_of(state: ProjectState) -> Batches | None:
    kept = setting_of(state, _BATCHES)
    if kept is None:
        return None
    made = {date.fromisoformat(day): number for day, number in kept["made"].items()}
    return Batches(kept["file"], made, Unit(kept["finest"]))


def describe(production: Production) -> str:
    total, days = sum(production.made.values()), list(production.made)
    finest = _finest(production)
    first, last = (finest.around(day) for day in (days[0], days[-1]))
    span = Span(days[0], days[-1]) if finest is Unit.WEEK else Span(first.first, last.last)
    return f"{batches_in_words(total)}, {span.text}"


def batches_in_words(number: float) -> str:
    return "1 batch" if number == 1 else f"{number:,.0f} batches"


def import_batches(project: Project, production: Production) -> Outcome:
    source = production.source
    made = {day.isoformat(): number for day, number in production.made.items()}
    content = {"file": source.name, "made": made, "finest": _finest(production)}
    summary = f"Imported {describe(production)}, from “{source.name}”"
    if production.problems:
        summary += f", leaving out {counted(len(production.problems), 'row')}"
    details = [f"SHA-256: {source.sha256}", *production.problems]
    outcome = set_setting(project, _BATCHES, source.name, content, summary, details)
    return replace(outcome, problems=production.problems)


def remove_batches(project: Project) -> Outcome:
    return set_setting(project, _BATCHES, "", None, "Removed the table of batches")


def _finest(production: Production) -> Unit:
    closest = min(((b - a).days for a, b in pairwise(production.made)), default=28)
    if not production.is_totals or closest < 28:
        return Unit.WEEK
    return Unit.MONTH if closest < 89 else Unit.QUARTER
