"""The draft against its acceptance criteria, and what releasing it would change."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.model.results import Results
from dcri_desktop.services.projects.project import Command, call
from dcri_desktop.services.records import releases
from dcri_desktop.services.records.releases import Candidate, Criteria, criteria_of
from dcri_desktop.ui.dialogs.forms import CommandForm, password_field
from dcri_desktop.ui.navigation import Navigate, Place, QueueName
from dcri_desktop.ui.printing.pdf import pdf_of
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.grids import CellTable
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import ElidedLabel, button, label, titled
from dcri_desktop.ui.widgets.layouts import card, column, row
from dcri_desktop.ui.widgets.links import open_reports
from dcri_desktop.ui.widgets.moves_table import MovesTable
from dcri_desktop.ui.widgets.steps import Step, StepBanner

_TOPIC = "next release"
_VERDICT_HEADERS = [Cell(name) for name in ("Criterion", "Needed", "Found", "Result")]


class NextRelease(QWidget):
    released = Signal()

    def __init__(self, session: Session, go: Navigate) -> None:
        super().__init__()
        self._session, self._go = session, go
        self._moved_keys: list[str] = []
        self.step = StepBanner()
        self.verdicts = CellTable("Acceptance criteria")
        self.verdicts.when_empty = "None are set yet."
        self.verdicts.setFixedHeight(self.verdicts.height_for(len(Criteria._fields)))
        self.moves, self._effect = MovesTable("What would change"), ElidedLabel(look="muted")
        self.moves.opened.connect(
            lambda *_: open_reports(go, "The next release would move these", self._moved_keys)
        )
        top = row(label("What would change", "heading"), self._effect, gap=8, grow=self._effect)
        moves = card(top, self.moves, grow=self.moves)
        self._change = button("Change…", self._ask_for_criteria, "link")
        parts = (
            self.step,
            titled(
                "Acceptance criteria", "set before the blind check", self.verdicts, self._change
            ),
            moves,
        )
        self.setLayout(column(*parts, grow=moves))

    def refresh(self) -> None:
        session, draft = self._session, self._session.fitting.current_draft
        session.tasks.drop(_TOPIC)
        self._change.setVisible(criteria_of(session.state) is not None)
        self.step.show_step(Step("Testing the draft…", session.obstacle))
        if draft and not session.release.is_working:
            state, official = session.state, session.official
            classifier = session.classifier
            work = partial(releases.candidate, state, draft, session.release.labels, classifier)
            done = partial(self._show, official)
            session.tasks.start(Lane.ADVICE, work, done, self._show_failure, _TOPIC)

    def _show_failure(self, error: UserError | Cancelled) -> None:
        self.step.show_step(Step("The draft was not tested", str(error), "Try again", self.refresh))

    def _show(self, before: Results, found: Candidate) -> None:
        self.step.show_step(self._next_step(found))
        is_tested = bool(len(found.results.blind_rows))
        rows = [
            [
                *map(Cell, verdict[:3]),
                Cell("Met" if verdict.is_met else "Not met" * is_tested, bold=not verdict.is_met),
            ]
            for verdict in found.verdicts
        ]
        self.verdicts.show_rows(_VERDICT_HEADERS, rows, stretch=[0, 1, 2, 3])
        name, reports = self._session.release.name, found.results.state.reports
        self._moved_keys = [reports[at].key for at in found.moved]
        moved = f"{counted(len(found.moved), 'report')} would change class; no confirmed label does"
        self._effect.setText(moved if self._session.release.labels else "")
        self.moves.when_empty = (
            f"Nothing to list against {name}."
            if name
            else "The first release keeps the draft's suggestions as they are now."
        )

        self.moves.show_moves(
            before, found.results, found.moved, name or "Now", found.released.name
        )

    def _next_step(self, found: Candidate) -> Step:
        results, name = found.results, found.released.name
        if not found.verdicts:
            text = (
                "A release freezes the model, so that the same text always gets the same label. "
                "First say how good it has to be; a blind check then tests it."
            )
            return Step("Set the acceptance criteria", text, "Set them…", self._ask_for_criteria)
        if results.is_withheld.any() or not len(results.blind_rows):
            check = partial(self._go, Place.REVIEW, QueueName.BLIND_CHECK)
            return Step("Test the draft", found.obstacle, "Open the blind check", check)
        if found.obstacle:
            text = f"{found.obstacle} Improve it in Review, or check more reports."
            return Step(
                "Not ready", text, "See the accuracy", partial(self._go, Place.ACCURACY, None)
            )
        if not found.is_new:
            text = f"The draft is the same as {self._session.release.name}."
            return Step("Nothing new to release", text)
        text = "It meets every criterion. Once released, it labels all reports and later imports."
        text = " ".join([text, *releases.earlier_uses(results.state)])
        return Step(f"The draft can become {name}", text, "Release…", partial(self._release, found))

    def _ask_for_criteria(self) -> None:
        now = criteria_of(self._session.state) or Criteria()
        boxes = [
            QSpinBox(minimum=1, maximum=100_000),
            QSpinBox(maximum=99, suffix=" %"),
            QSpinBox(maximum=100, suffix=" %"),
        ]
        names = "Reports checked blind, at least", "Right, at least", "Undecided, at most"
        for box, name, value in zip(boxes, names, now, strict=True):
            box.setAccessibleName(name)
            box.setValue(value)
        CommandForm(
            self,
            self._session,
            "Acceptance criteria",
            "Set the criteria",
            "The share that is right is taken at the low end of its 95% interval: 88 right of 100 "
            "count as 80%. The criteria are fixed while the blind check has answers, and nothing "
            "done before them can be undone afterwards.",
            boxes,
            lambda: call(releases.set_criteria, Criteria(*(box.value() for box in boxes))),
        )

    def _release(self, found: Candidate) -> None:
        account = self._session.project.account
        passwords = [password_field()] if account else []

        def command() -> Command:
            password = "".join(field.text() for field in passwords)
            return lambda p, progress: releases.release(p, found, password, pdf_of, progress)

        signing = (
            f"You sign it for approval as {account.name}."
            if account
            else "It carries no signature, since sign-in is off."
        )
        CommandForm(
            self,
            self._session,
            f"Make {found.released.name}",
            "Sign and release" if account else "Release",
            "It labels the reports until the next release. This cannot be undone, and neither can "
            f"anything done before it. {signing}",
            passwords,
            command,
        ).accepted.connect(self.released)
