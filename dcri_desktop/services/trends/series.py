"""Reports counted by class and period, and judged against a baseline."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dcri_desktop.domain.paperwork import Keys
from dcri_desktop.domain.periods import DAY, Span, Unit
from dcri_desktop.services.model.results import Flags, Floats, Ints, Results
from dcri_desktop.services.projects.report_dates import ReportDates
from dcri_desktop.services.trends.baseline import chosen_baseline
from dcri_desktop.services.trends.batches_made import Batches, batches_of
from dcri_desktop.stats.limits import FEWEST_PERIODS, Limits, judge

ALL_REPORTS = "All reports"
RUN = {Unit.WEEK: 13, Unit.MONTH: 3, Unit.QUARTER: 2}
_JUDGED_MONTHS, _BASELINE_MONTHS = 12, 24
_WEEKEND = 2 * DAY  # without reports at its edge, a period is still whole


def split_in_words(reports: int, confirmed: int) -> str:
    return f"{confirmed:,} confirmed, {reports - confirmed:,} suggested"


@dataclass(frozen=True)
class Series:
    class_id: str | None  # None for all reports
    name: str
    colour: int | None
    members: Flags  # by report row
    counts: Ints  # by period
    confirmed: Ints
    limits: Limits | None


@dataclass(frozen=True)
class Trends:
    """Everything is worked out when first asked for, so ask away from the window's thread."""

    results: Results
    unit: Unit = Unit.MONTH
    wants_rates: bool = False
    reviewed: Span | None = None  # a review's months: later reports play no part

    @cached_property
    def dates(self) -> ReportDates:
        return ReportDates.of(self.results.state.reports)

    @cached_property
    def coverage(self) -> Span | None:
        return self.dates.coverage()

    @cached_property
    def batches(self) -> Batches | None:
        """The table behind the rates, if these trends are rates."""
        batches = batches_of(self.results.state) if self.wants_rates else None
        return batches if batches and batches.serves(self.unit) else None

    @cached_property
    def periods(self) -> list[Span]:
        if self.coverage is None:
            return []
        last = (self.reviewed or self.coverage).last
        return self.unit.covering(Span(self.coverage.first, last))

    @cached_property
    def period_of(self) -> Ints:
        """By report row. A report in no period has the place after the last."""
        return self._places(self.dates.days)

    def _places(self, days: Ints) -> Ints:
        edges = [period.first.toordinal() for period in self.periods]
        edges += [period.last.toordinal() + 1 for period in self.periods[-1:]]
        return (np.searchsorted(edges, days, side="right") - 1) % (len(self.periods) + 1)

    @cached_property
    def exposure(self) -> Floats:
        if self.batches is None:
            return np.ones(len(self.periods))
        made = self.batches.made
        places = self._places(np.array([day.toordinal() for day in made]))
        return np.bincount(places, list(made.values()), len(self.periods) + 1)[:-1].astype(float)

    @cached_property
    def is_partial(self) -> Flags:
        known = self.coverage and Span(
            self.coverage.first - _WEEKEND, self.coverage.last + _WEEKEND
        )
        return np.array([not (known and known.holds(period)) for period in self.periods], bool)

    @cached_property
    def chosen_baseline(self) -> Span | None:
        return chosen_baseline(self.results.state)

    @cached_property
    def in_baseline(self) -> Flags:
        """Unless one is chosen: up to two years before the latest year, or before the review."""
        if self.coverage is None:
            return np.zeros(0, bool)
        latest = self.coverage.last_months(min(_JUDGED_MONTHS, self.coverage.months // 2))
        span = self.chosen_baseline or (self.reviewed or latest).earlier(_BASELINE_MONTHS)
        inside = np.array([span.holds(period) for period in self.periods])
        usable: Flags = inside & ~self.is_partial & (self.exposure > 0)
        return usable if usable.sum() >= FEWEST_PERIODS else np.zeros_like(usable)

    @cached_property
    def baseline(self) -> Span | None:
        """The periods that the limits do come from. None if there are too few."""
        places = np.flatnonzero(self.in_baseline)
        return self.span_of(range(places[0], places[-1] + 1)) if len(places) else None

    @cached_property
    def is_judged(self) -> Flags:
        later = [bool(self.baseline and p.first > self.baseline.last) for p in self.periods]
        return np.asarray(np.array(later, bool) & (self.exposure > 0))

    @cached_property
    def series(self) -> list[Series]:
        """All reports, then each class."""
        members, classes = self.results.members, self.results.state.classes
        return [
            self._series(None, ALL_REPORTS, None, np.ones(len(members), bool)),
            *(self._series(c.id, c.name, c.colour, members[:, n]) for n, c in enumerate(classes)),
        ]

    def _series(
        self, class_id: str | None, name: str, colour: int | None, members: Flags
    ) -> Series:
        counts, confirmed = (
            np.bincount(self.period_of[rows], minlength=len(self.periods) + 1)[:-1]
            for rows in (members, members & self.results.is_confirmed)
        )
        limits = None
        if self.baseline:
            limits = judge(counts, self.exposure, self.in_baseline, self.is_judged, RUN[self.unit])
        return Series(class_id, name, colour, members, counts, confirmed, limits)

    def places_in(self, span: Span | None) -> range:
        places = [at for at, period in enumerate(self.periods) if not span or span.meets(period)]
        return range(places[0], places[-1] + 1) if places else range(0)

    def span_of(self, places: range) -> Span:
        return Span(self.periods[places[0]].first, self.periods[places[-1]].last)

    def name_of(self, place: int) -> str:
        return self.unit.name_of(self.periods[place])

    def rows_in(self, series: Series, places: range) -> Ints:
        is_inside = (self.period_of >= places.start) & (self.period_of < places.stop)
        return np.flatnonzero(series.members & is_inside)

    def keys(self, rows: Ints) -> Keys:
        reports = self.results.state.reports.items
        return [reports[row].key for row in rows.tolist()]

    @cached_property
    def undated(self) -> Ints:
        """The rows with no date, or with a stray one."""
        if self.coverage is None:
            return np.arange(len(self.dates.days))
        return np.flatnonzero(~self.dates.within(self.coverage))

    @property
    def baseline_text(self) -> str:
        if self.baseline:
            return f"Baseline {self.baseline.text}{'' if self.chosen_baseline else ' (automatic)'}"
        needed = f"{FEWEST_PERIODS} whole {self.unit}s{' with batches' if self.batches else ''}"
        return f"No limits: the baseline has fewer than {needed}"
