"""How many reports each class has over time, where that is unusual, and the periodic reviews."""

from functools import partial

from dcri_desktop.domain.periods import Span, Unit
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.importing.reading import TABLE_SUFFIXES
from dcri_desktop.services.trends.batches_made import has_batches, remove_batches
from dcri_desktop.services.trends.periodic_review import REVIEW
from dcri_desktop.services.trends.series import Trends
from dcri_desktop.services.trends.signals import Finding, Urgency, when_quiet
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.findings import TREND_INPUTS
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.pane import Pane
from dcri_desktop.ui.panes.trends.batch_import import preview_batches
from dcri_desktop.ui.panes.trends.dialogs import BaselineDialog, ReviewDialog
from dcri_desktop.ui.panes.trends.pages import (
    BreakdownPage,
    CountsPage,
    OverTimePage,
    Page,
    ParetoPage,
    Show,
)
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import Choice, MenuButton, Notice, button
from dcri_desktop.ui.widgets.chart_export import export_chart, with_model
from dcri_desktop.ui.widgets.charts import Chart
from dcri_desktop.ui.widgets.frozen_records import FrozenRecords
from dcri_desktop.ui.widgets.layouts import column, holding
from dcri_desktop.ui.widgets.links import open_reports
from dcri_desktop.ui.widgets.steps import Step
from dcri_desktop.ui.widgets.tabbed import Tabbed

_USUAL_RANGE = 36  # months: the automatic baseline and the year after it
_RANGES = [
    ("Last 3 months", 3),
    ("Last 12 months", 12),
    ("Last 3 years", _USUAL_RANGE),
    ("Last 5 years", 60),
    ("All dates", None),
]
_NO_REVIEWS = (
    "No review yet. Choose “Periodic review…” to freeze a period's figures, charts and signals in "
    "the project, with a PDF and a workbook to hand on."
)


class TrendsPane(Pane):
    place = Place.TRENDS
    listens_to = TREND_INPUTS

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._trends = self._shown = Trends(session.results)
        self._opened = opened = partial(open_reports, go)

        def export(chart: Chart, title: str, caption: str = "") -> None:
            caption = with_model(caption, self._shown.results.draft)
            export_chart(session, flows.files, chart, title, caption)

        self.unit = Choice("Period", self.refresh, ((f"By {unit}", unit) for unit in Unit))
        self.unit.show_value(Unit.MONTH)
        self.range = Choice("Dates", self._work_out, _RANGES)
        self.range.show_value(_USUAL_RANGE)
        self.measure = Choice("Measure", self.refresh, [("Counts", False), ("Per batch", True)])
        for choice in (self.unit, self.measure):
            choice.setMinimumContentsLength(8)

        self.over_time = OverTimePage(self._work_out, opened, export)
        self.counts = CountsPage(opened)
        self.pareto = ParetoPage("Classes by size", opened, export)
        self.breakdown = BreakdownPage(self._work_out, opened)
        self.reviews = FrozenRecords(REVIEW, _NO_REVIEWS, session, flows.files, go)
        pages = {
            "Over time": self.over_time,
            "Table": self.counts,
            "Pareto": self.pareto,
            "By column": self.breakdown,
            "Periodic reviews": self.reviews,
        }
        self.tabs = Tabbed("Views of the trends", pages, self.measure, self.unit, self.range)
        self.tabs.bar.currentChanged.connect(lambda: self._work_out())
        self._show_undated = button("Show them", self._open_undated, "link")
        self.notice = Notice(self._show_undated)
        self.batches: MenuButton = MenuButton("Batches", self._offer_batches)
        self._needing_dates = [
            button("Baseline…", self._choose_baseline),
            self.batches,
            button("Periodic review…", self._make_review, "primary"),
        ]
        body = holding(column(self.notice, self.tabs, gap=8, grow=self.tabs))
        self.lay_out(body, *self._needing_dates)

    def empty_state(self) -> Step | None:
        # Frozen reviews need no model, and must open whatever has become of the project.
        step = None if self.session.state.saved_of(REVIEW) else self.step_to_suggestions()
        if step:
            self.session.tasks.drop("trends")
            for tool in self._needing_dates:
                tool.setEnabled(False)
        return step

    def refresh(self) -> None:
        state = self.session.state
        if not has_batches(state):
            self.measure.show_value(False)
        self._trends = Trends(self.session.results, self.unit.value, self.measure.value)
        self.breakdown.offer(state.reports.field_names)
        self.reviews.refresh()
        self.tabs.show_count(self.reviews, len(self.reviews.records))
        self._work_out()

    def reveal(self, item: object) -> None:
        if isinstance(item, Finding):
            self.unit.show_value(Unit.MONTH)
            self.measure.show_value(False)
            self.range.show_value(None if item.urgency == Urgency.EARLIER else _USUAL_RANGE)
            self.tabs.turn_to(self.over_time)
            self.over_time.choose(item.class_id)
            self.refresh()

    def _work_out(self) -> None:
        page, trends, months = self.tabs.page, self._trends, self.range.value
        has_periods = page in (self.over_time, self.counts)
        self.unit.setVisible(has_periods)
        self.measure.setVisible(has_periods and has_batches(self.session.state))
        self.range.setVisible(isinstance(page, Page))

        def work(_: object) -> tuple[Show | None, str, str]:
            span = trends.coverage.last_months(months) if trends.coverage and months else None
            if span and trends.coverage:
                span = Span(max(span.first, trends.coverage.first.replace(day=1)), span.last)
            show = page.work_out(trends, span) if isinstance(page, Page) else None
            return (
                show,
                trends.baseline_text if trends.periods else "",
                _caveat(trends, span, has_periods),
            )

        self.session.tasks.start(Lane.VIEW, work, partial(self._show, trends), topic="trends")

    def _show(self, trends: Trends, worked_out: tuple[Show | None, str, str]) -> None:
        show, baseline, caveat = worked_out
        self._shown = trends
        self.subtitle.setText(baseline)
        self.notice.say(caveat if show else "")
        self._show_undated.setVisible(bool(trends.periods and len(trends.undated)))
        for tool in self._needing_dates:
            tool.setEnabled(bool(trends.periods))
        if show:
            show()

    def _open_undated(self) -> None:
        self._opened("No usable date", self._shown.keys(self._shown.undated))

    def _choose_baseline(self) -> None:
        if coverage := self._shown.coverage:
            BaselineDialog(self, self.session, self._shown, coverage).open()

    def _make_review(self) -> None:
        if coverage := self._shown.coverage:
            ReviewDialog(self, self.session, coverage, self._show_review).open()

    def _show_review(self, is_made: bool) -> None:
        if is_made:
            self.tabs.turn_to(self.reviews)

    def _offer_batches(self) -> None:
        menu = self.batches.menu()
        menu.addAction("Import a table of batches made…", self._import_batches)
        remove = menu.addAction(
            "Remove the table", lambda: self.session.do(lambda project, _: remove_batches(project))
        )
        remove.setEnabled(has_batches(self.session.state))

    def _import_batches(self) -> None:
        title = "A table with a row for each batch, or the number of batches in each month"
        for path in self.flows.files.to_open(title, "Tables", TABLE_SUFFIXES):
            preview_batches(self, self.session, path, self._show_rates)

    def _show_rates(self, is_imported: bool) -> None:
        if is_imported:
            self.measure.show_value(True)
            self.refresh()


def _caveat(trends: Trends, span: Span | None, has_periods: bool) -> str:
    if not trends.periods:
        return when_quiet(trends)
    sentences = []
    if trends.results.draft is None:
        sentences.append(
            "There are no suggestions just now, so classes count confirmed labels only."
        )
    if has_periods and trends.wants_rates and not trends.batches:
        sentences.append(f"The table has no batches by {trends.unit}, so these are counts.")
    if has_periods and (idle := int((trends.exposure[trends.places_in(span)] == 0).sum())):
        sentences.append(f"No batches, and so no rate or signal, in {counted(idle, trends.unit)}.")
    if undated := len(trends.undated):
        sentences.append(f"In no period: {counted(undated, 'report')} with no usable date.")
    return " ".join(sentences)
