"""Looks for signals and drift, for the panes and the sidebar alike."""

from collections.abc import Callable
from functools import partial

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.releases import release_in_force
from dcri_desktop.services.records.drift import Drift, drift
from dcri_desktop.services.trends.series import Trends
from dcri_desktop.services.trends.signals import Finding, findings_of, when_quiet
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tasks import Lane


def find_drift(session: Session, topic: str, found: Callable[[Drift], None]) -> None:
    results, release = session.official, release_in_force(session.state)
    if release and results.draft:
        session.tasks.start(Lane.ADVICE, partial(drift, results, release), found, topic=topic)
    else:
        session.tasks.drop(topic)
        found(Drift(0, [], []))


TREND_INPUTS = MODEL_INPUTS | Change.SUGGESTIONS | Change.SAVED | Change.TEST_LABELS


def find_signals(session: Session, topic: str, found: Callable[[list[Finding], str], None]) -> None:
    """Of reports by month. `found` also gets what to say if there are none."""
    trends = Trends(session.results)
    if session.results.draft is None:
        session.tasks.drop(topic)
        found([], "Signals appear once the reports are labelled.")
        return
    session.tasks.start(
        Lane.VIEW,
        lambda _: (findings_of(trends), when_quiet(trends)),
        lambda result: found(*result),
        topic=topic,
    )
