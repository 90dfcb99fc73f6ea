"""Choosing the months of a baseline or of a review."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from dcri_desktop.domain.periods import Span, Unit, month_name
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.model.results import Results
from dcri_desktop.services.projects.project import Outcome, Project
from dcri_desktop.services.records.frozen_records import freeze
from dcri_desktop.services.records.released_model import up_to_date
from dcri_desktop.services.trends.baseline import FEWEST_PERIODS, choose_baseline
from dcri_desktop.services.trends.batches_made import batches_of
from dcri_desktop.services.trends.periodic_review import compile_review
from dcri_desktop.services.trends.series import Trends
from dcri_desktop.ui.dialogs.messages import Dialog
from dcri_desktop.ui.printing.pdf import pdf_of
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.widgets.basics import Choice, label
from dcri_desktop.ui.widgets.layouts import form_layout

_A_YEAR = 12


class _MonthsDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, verb: str, offered: Span, start: Span) -> None:
        super().__init__(parent, title, verb)
        months = Unit.MONTH.covering(offered)
        self.first = Choice("First month", self.check, ((month_name(a), a) for a, _ in months))
        self.last = Choice("Last month", self.check, ((month_name(z), z) for _, z in months))
        self.first.show_value(Unit.MONTH.around(start.first).first)
        self.last.show_value(Unit.MONTH.around(start.last).last)
        self.remark = label(look="muted", wrap=True)
        self.remark.setMinimumHeight(2 * self.fontMetrics().height())
        self.form = form_layout()
        self.form.addRow("From", self.first)
        self.form.addRow("To", self.last)
        self.setMinimumWidth(500)

    @property
    def span(self) -> Span:
        return Span(self.first.value, self.last.value)

    def check(self) -> None:
        raise NotImplementedError


class BaselineDialog(_MonthsDialog):
    def __init__(self, parent: QWidget, session: Session, trends: Trends, coverage: Span) -> None:
        super().__init__(parent, "Baseline", "Apply", coverage, trends.baseline or coverage)
        self._session, self._coverage = session, coverage
        self.automatic = QCheckBox("Automatic: up to two years before the latest year")
        self.automatic.setChecked(trends.chosen_baseline is None)
        self.automatic.toggled.connect(lambda: self.check())
        purpose = (
            "Limits are worked out from the baseline, and every later period is compared with "
            "them. Choose months when the process ran as it should."
        )
        self.lay_out(label(purpose, wrap=True), self.automatic, self.form, self.remark)
        self.accepted.connect(self._apply)
        self.check()

    def check(self) -> None:
        is_automatic, months = self.automatic.isChecked(), self.span.months
        self.first.setEnabled(not is_automatic)
        self.last.setEnabled(not is_automatic)
        self.go_ahead.setEnabled(is_automatic or months >= FEWEST_PERIODS)
        if is_automatic:
            remark = "It moves on as you import newer reports, so a lasting rise becomes usual."
        elif months < FEWEST_PERIODS:
            remark = f"Choose at least {FEWEST_PERIODS} months."
        elif self.span.last >= self._coverage.last:
            remark = "No month is left to compare with it until you import newer reports."
        else:
            advice = " A year or more gives steadier limits." if months < _A_YEAR else ""
            remark = f"{counted(months, 'month')}.{advice}"
        self.remark.setText(remark)

    def _apply(self) -> None:
        span = None if self.automatic.isChecked() else self.span
        self._session.do(lambda project, _: choose_baseline(project, span))


class ReviewDialog(_MonthsDialog):
    def __init__(
        self, parent: QWidget, session: Session, coverage: Span, ended: Callable[[bool], None]
    ) -> None:
        latest_year = coverage.last_months(_A_YEAR)
        super().__init__(parent, "Periodic review", "Make the review", coverage, latest_year)
        self._session, self._ended = session, ended
        self.name = QLineEdit(maxLength=200)
        self.name.setAccessibleName("Title")
        self.form.addRow("Title", self.name)
        self.per_batch = QCheckBox("Chart and judge reports per batch")
        batches = batches_of(session.state)
        if batches and batches.serves(Unit.MONTH):
            self.form.addRow("", self.per_batch)
        purpose = (
            "The review is frozen in the project, as a PDF and a workbook. Later imports, labels "
            "and references do not change it."
        )
        self.lay_out(label(purpose, wrap=True), self.form, self.remark)
        self.accepted.connect(self._make)
        self.check()

    def check(self) -> None:
        span = self.span
        self.go_ahead.setEnabled(span.months > 0)
        if span.months > 0:
            self.name.setPlaceholderText(f"Periodic review, {span.text}")
            self.remark.setText(f"It is compared with {span.earlier(span.months).text}.")
        else:
            self.remark.setText("The last month comes before the first.")

    def _make(self) -> None:
        title = self.name.text().strip() or self.name.placeholderText()
        span, per_batch = self.span, self.per_batch.isChecked()
        known, classifier = self._session.results.draft, self._session.classifier

        def command(project: Project, progress: Progress) -> Outcome:
            draft = up_to_date(project, known, classifier, progress)
            results = Results.of(project.state, draft)
            contents = compile_review(results, title, span, per_batch=per_batch)
            return freeze(project, contents, pdf_of, progress)

        self._session.do(command, self._ended)
