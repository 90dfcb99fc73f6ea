"""Reports' dates as arrays."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from dcri_desktop.domain.periods import Span
from dcri_desktop.domain.state import Reports
from dcri_desktop.text.arrays import Flags, Ints

_EPOCH = date(1970, 1, 1).toordinal()
_STRAY_GAP, _STRAY_SHARE = 2 * 366, 0.01


@dataclass(frozen=True)
class ReportDates:
    days: Ints  # ordinals by report row; 0 without a date

    @staticmethod
    def of(reports: Reports) -> "ReportDates":
        dates = np.array([report.date for report in reports], "datetime64[D]")
        return ReportDates(np.where(np.isnat(dates), 0, dates.astype(np.int64) + _EPOCH))

    def within(self, span: Span | None) -> Flags:
        if span is None:
            return np.ones(len(self.days), bool)
        return (self.days >= span.first.toordinal()) & (self.days <= span.last.toordinal())

    def coverage(self) -> Span | None:
        """From the first report to the last, apart from a few that lie years from all others.

        Those are mistyped years as a rule, and one would push the real months off every chart.
        """
        days = np.sort(self.days[self.days > 0])
        if not len(days):
            return None
        cuts = np.flatnonzero(np.diff(days) > _STRAY_GAP) + 1
        few = _STRAY_SHARE * len(days)
        start = max(cuts[cuts <= few], default=0)
        end = min(cuts[cuts >= len(days) - few], default=len(days))
        return Span(date.fromordinal(days[start]), date.fromordinal(days[end - 1]))
