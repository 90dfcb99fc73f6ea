"""Where a class has had more reports than chance explains, in plain words."""

from dataclasses import dataclass
from enum import IntEnum

from dcri_desktop.domain.paperwork import Keys
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.trends.series import Series, Trends, split_in_words
from dcri_desktop.stats.limits import Limits, stretches

_RECENT_PERIODS = 3


class Urgency(IntEnum):
    SIGNAL = 0
    ALERT = 1  # worth watching; with many classes, chance alone gives one now and then
    EARLIER = 2

    @property
    def text(self) -> str:
        return ("Signal", "Alert", "Earlier signal")[self]


@dataclass(frozen=True)
class Finding:
    urgency: Urgency
    class_id: str | None
    colour: int | None
    places: range  # of periods
    headline: str
    detail: str
    keys: Keys
    confirmed: Keys
    usual: str


def findings_of(trends: Trends, recent_from: int | None = None) -> list[Finding]:
    """The most urgent first. What ended before the period `recent_from` is past."""
    if recent_from is None:
        recent_from = len(trends.periods) - _RECENT_PERIODS
    found = []
    for series in trends.series:
        if (limits := series.limits) is None:
            continue
        for places in stretches(limits.is_signal):
            urgency = Urgency.SIGNAL if places[-1] >= recent_from else Urgency.EARLIER
            found.append(_finding(trends, series, limits, places, urgency))
        for places in stretches(limits.is_alert & ~limits.is_signal):
            if places[-1] >= recent_from:
                found.append(_finding(trends, series, limits, places, Urgency.ALERT))
    return sorted(found, key=lambda f: (f.urgency, -f.places.stop, -len(f.keys)))


def signal_count(findings: list[Finding]) -> int:
    return sum(finding.urgency == Urgency.SIGNAL for finding in findings)


def when_quiet(trends: Trends) -> str:
    """What to say where there are no findings."""
    if not trends.periods:
        return "Signals need dates. Import the reports again and choose their date column."
    if not trends.baseline:
        return f"{trends.baseline_text}. Import more months of reports, or choose another baseline."
    if not trends.is_judged.any():
        return f"No {trends.unit} after the baseline can be judged. Choose an earlier baseline."
    return f"No signal since the baseline, {trends.baseline.text}."


def _finding(
    trends: Trends, series: Series, limits: Limits, places: range, urgency: Urgency
) -> Finding:
    first, last = trends.name_of(places[0]), trends.name_of(places[-1])
    when = f"in {first}" if len(places) == 1 else f"from {first} to {last}"
    if urgency == Urgency.ALERT:
        what = f"above the alert limit {when}"
    elif (series.counts[places] > limits.action[places]).all():
        what = f"above the action limit {when}"
    else:
        what = f"a sustained rise {when}"
    rows = trends.rows_in(series, places)
    amount = counted(len(rows), "report")
    if trends.batches:
        amount += f" for {counted(round(trends.exposure[places].sum()), 'batch')}"
    expected = float(limits.expected[places].sum())
    usual = f"about {expected:,.0f}" if expected >= 0.95 else "less than 1"
    confirmed = trends.keys(rows[trends.results.is_confirmed[rows]])
    detail = f"{amount}, where {usual} would be usual."
    if series.class_id:
        detail += f" {split_in_words(len(rows), len(confirmed))}."
    headline, keys = f"{series.name}: {what}", trends.keys(rows)
    return Finding(
        urgency, series.class_id, series.colour, places, headline, detail, keys, confirmed, usual
    )
