"""The charts and tables of trends, for the window and for reviews alike."""

from dataclasses import dataclass

import numpy as np

from dcri_desktop.domain.paperwork import Bar, Figure
from dcri_desktop.domain.periods import Span, Unit
from dcri_desktop.domain.records import NO_CLASS
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.model.results import Flags, Ints
from dcri_desktop.services.projects.fields import rows_by_value
from dcri_desktop.services.trends.series import Series, Trends, split_in_words

_MOST_PARETO_BARS = 12
BLANK = "(empty)"


def over_time(trends: Trends, series: Series, span: Span | None) -> Figure:
    measure = "reports per batch" if trends.batches else "reports"
    places = trends.places_in(span)
    rows = trends.rows_in(series, places)
    by_period = rows[np.argsort(trends.period_of[rows], kind="stable")]
    groups = np.split(by_period, series.counts[places].cumsum())
    return Figure(
        f"{series.name}: {measure} by {trends.unit}",
        trends.baseline_text,
        [_period_bar(trends, series, *each) for each in zip(places, groups, strict=False)],
        is_rate=bool(trends.batches),
    )


def _period_bar(trends: Trends, series: Series, place: int, rows: Ints) -> Bar:
    period, per = trends.periods[place], float(trends.exposure[place])
    bar = _bar(trends, trends.name_of(place), rows, series.colour)
    lines = [bar.description, *([period.text] if trends.unit is Unit.WEEK else [])]
    if trends.batches:
        rate = per and f"{counted(round(per), 'batch')}: {len(rows) / per:.3g} per batch"
        lines.append(rate or "No batches, so no rate")
    if trends.is_partial[place]:
        lines.append(f"The reports cover only part of this {trends.unit}")
    limits, in_baseline = series.limits, bool(trends.in_baseline[place])
    if limits and (in_baseline or trends.is_judged[place]):
        bar = bar._replace(
            alert=int(limits.alert[place]),
            action=int(limits.action[place]),
            is_alert=bool(limits.is_alert[place]),
            is_signal=bool(limits.is_signal[place]),
        )
        lines.append(f"Alert above {bar.alert:,}, action above {bar.action:,} reports")
    return bar._replace(
        description="\n".join(lines),
        per=per,
        is_partial=bool(trends.is_partial[place]),
        in_baseline=in_baseline,
    )


def _bar(trends: Trends, name: str, rows: Ints, colour: int | None) -> Bar:
    confirmed = int(trends.results.is_confirmed[rows].sum())
    split = split_in_words(len(rows), confirmed)
    amount = f"{counted(len(rows), 'report')} ({split})" if len(rows) else "no reports"
    return Bar(name, f"{name}: {amount}", trends.keys(rows), confirmed, colour=colour)


def pareto(trends: Trends, span: Span | None) -> Figure:
    inside = trends.dates.within(span)
    groups = [(s.name, np.flatnonzero(s.members & inside), s.colour) for s in trends.series[1:]]
    groups.sort(key=lambda group: (-len(group[1]), group[0]))
    if len(groups) > _MOST_PARETO_BARS:
        groups, rest = groups[: _MOST_PARETO_BARS - 1], groups[_MOST_PARETO_BARS - 1 :]
        together = np.unique(np.concatenate([rows for _, rows, _ in rest]))
        groups.append((f"{len(rest)} other classes", together, None))
    results = trends.results
    classless = np.flatnonzero(inside & results.is_confirmed & ~results.members.any(axis=1))
    if len(classless):
        groups.append((NO_CLASS, classless, None))
    bars = [_bar(trends, *group) for group in groups]
    return Figure("Classes by size", span.text if span else "All reports", bars, is_pareto=True)


@dataclass(frozen=True)
class Breakdown:
    column: str
    values: list[str]  # the most common first
    rows: list[Ints]  # the reports with each value
    counts: Ints  # (values, series)
    confirmed: Ints


def break_down(trends: Trends, column: str, span: Span | None) -> Breakdown:
    inside, rows_with = trends.dates.within(span).tolist(), {}
    for value, rows in rows_by_value(trends.results.state.reports, column).items():
        if within := [row for row in rows if inside[row]]:
            rows_with[value or BLANK] = np.array(within)
    values = sorted(rows_with, key=lambda value: (-len(rows_with[value]), value))
    groups = [rows_with[value] for value in values]
    uses = np.concatenate([np.empty(0, int), *groups])
    place_of_use = np.repeat(np.arange(len(values)), list(map(len, groups)))

    def tally(among: Flags | bool) -> Ints:
        places = (place_of_use[(series.members & among)[uses]] for series in trends.series)
        return np.array([np.bincount(each, minlength=len(values)) for each in places]).T

    return Breakdown(column, values, groups, tally(True), tally(trends.results.is_confirmed))
