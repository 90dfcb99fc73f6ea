"""The months that trends are judged against, where the user has chosen them."""

from datetime import date

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.periods import Span
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.services.projects.project import Outcome, Project
from dcri_desktop.services.projects.saved import only_saved, replace_saved
from dcri_desktop.stats.limits import FEWEST_PERIODS

__all__ = ["FEWEST_PERIODS"]

_BASELINE = "baseline"


def chosen_baseline(state: ProjectState) -> Span | None:
    days = only_saved(state, _BASELINE)
    return Span(*map(date.fromisoformat, days)) if days else None


def choose_baseline(project: Project, span: Span | None) -> Outcome:
    if span is None:
        return replace_saved(project, _BASELINE, "", None, "Made the baseline automatic")
    if span.months < FEWEST_PERIODS:
        raise UserError(f"A baseline needs at least {FEWEST_PERIODS} months. Choose a longer one.")
    days = [day.isoformat() for day in span]
    return replace_saved(project, _BASELINE, span.text, days, f"Set the baseline to {span.text}")
