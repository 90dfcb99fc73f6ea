"""The periodic review: what a span of months held, against the span before it."""

import numpy as np

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.paperwork import Grid, Keys, Section
from dcri_desktop.domain.periods import Span, Unit, day_name
from dcri_desktop.domain.releases import release_in_force
from dcri_desktop.domain.settings import EXAMPLE_CAVEAT, METHODS
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.model.accuracy import basis_in_words, scope_in_words, score
from dcri_desktop.services.model.results import Ints, Results, Standing
from dcri_desktop.services.records.frozen_records import Contents
from dcri_desktop.services.records.report_listing import opening_of, report_sheet, status_of
from dcri_desktop.services.trends.series import RUN, Trends
from dcri_desktop.services.trends.signals import Finding, Urgency, findings_of, signal_count
from dcri_desktop.services.trends.trend_figures import over_time, pareto
from dcri_desktop.stats.limits import ACTION_CHANCE, ALERT_CHANCE

REVIEW = "periodic review"
_FEWEST_MONTHS_CHARTED = 24


def compile_review(results: Results, title: str, span: Span, *, per_batch: bool) -> Contents:
    trends = Trends(results, Unit.MONTH, per_batch, span)
    is_released = bool(results.draft and results.draft.release)
    has_release = release_in_force(results.state) is not None
    if results.draft is None or not trends.periods or has_release != is_released:
        raise UserError("The project changed while the review was being made. Make it again.")
    rows = np.flatnonzero(trends.dates.within(span))
    rows = rows[np.argsort(trends.dates.days[rows], kind="stable")]
    if waiting := int(results.is_withheld[rows].sum()):
        raise UserError(
            f"The blind check still hides the class of {counted(waiting, 'report')} in these "
            "months. Finish it in Review, or end it under Accuracy, and make the review again."
        )
    findings = findings_of(trends, recent_from=trends.places_in(span).start)
    findings = [finding for finding in findings if finding.urgency != Urgency.EARLIER]
    method = METHODS.get(results.draft.method, results.draft.method)
    sections = [
        _scope(trends, span, rows),
        _signals(trends, span, findings),
        _comparison(trends, span),
        _charts(trends, span),
        _accuracy(results),
        _method(trends, f"{results.draft.title} (method: {method})"),
        Section("References", [f"As listed in the record of {results.draft.release}."])
        if is_released  # the project's own may have been revised since
        else _references(results),
        _report_list(results, rows),
    ]
    outcome = f"{counted(len(rows), 'report')}, {counted(signal_count(findings), 'signal')}"
    return Contents(REVIEW, title, outcome, sections, report_sheet(results, rows.tolist()))


def _scope(trends: Trends, span: Span, rows: Ints) -> Section:
    results = trends.results
    confirmed = int(results.is_confirmed[rows].sum())
    undecided = int((results.standing[rows] == Standing.UNDECIDED).sum())
    paragraphs = [
        f"This review covers {counted(len(rows), 'report')} dated {day_name(span.first)} to "
        f"{day_name(span.last)}. Confirmed by a person: {confirmed:,}. Counted under the class "
        f"that the model suggests: {len(rows) - confirmed:,}, with {undecided:,} undecided."
    ]
    if trends.coverage and trends.is_partial[trends.places_in(span)].any():
        paragraphs.append(
            f"The project's reports run from {trends.coverage.text}, so they cover only part of "
            "the first or last month."
        )
    if len(trends.undated):
        paragraphs.append(
            f"Left out: {counted(len(trends.undated), 'report')} with no usable date."
        )
    if results.state.settings.is_example:
        paragraphs.append(EXAMPLE_CAVEAT)
    return Section("Scope", paragraphs)


def _signals(trends: Trends, span: Span, findings: list[Finding]) -> Section:
    places = trends.places_in(span)
    judged = int(trends.is_judged[places].sum())
    paragraphs = [f"{trends.baseline_text}."]
    if judged < len(places):
        paragraphs.append(
            f"{judged} of the review's {counted(len(places), 'month')} could be judged. A month "
            f"is judged if it comes after the baseline{' and has batches' * bool(trends.batches)}."
        )
    if judged and not signal_count(findings):
        paragraphs.append("No class passed its action limit or showed a sustained rise.")
    if len(findings) > signal_count(findings):
        paragraphs.append("An alert is worth a look, but chance alone gives one now and then.")
    rows: list[list[str | Keys]] = [
        [f.urgency.text, f.headline, f.keys, f.confirmed, f.usual] for f in findings
    ]
    header = ("Level", "Finding", "Reports", "Confirmed", "Usual")
    grid = Grid(header, (1, 7, 1.3, 1.6, 1.6), rows) if rows else None
    return Section("Signals", paragraphs, grid)


def _comparison(trends: Trends, span: Span) -> Section:
    previous = span.earlier(span.months)
    now, before = trends.dates.within(span), trends.dates.within(previous)
    places, confirmed = trends.places_in(previous), trends.results.is_confirmed
    is_covered = len(places) == span.months and not trends.is_partial[places].any()
    paragraphs = [
        f"The previous period is {previous.text}, counted with the same labels and model."
    ]
    if not is_covered:
        paragraphs.append("The project's reports do not cover all of it, so no change is given.")
    if trends.batches:
        made = [
            counted(round(trends.exposure[p].sum()), "batch")
            for p in (trends.places_in(span), places)
        ]
        paragraphs.append(f"Made: {made[0]} in this period and {made[1]} in the previous one.")
    rows: list[list[str | Keys]] = []
    for series in sorted(trends.series, key=lambda series: -int((series.members & now).sum())):
        keys = [
            trends.keys(np.flatnonzero(series.members & flags))
            for flags in (now, now & confirmed, now & ~confirmed, before)
        ]
        change = len(keys[0]) - len(keys[-1])
        words = f"{abs(change):,} {'more' if change > 0 else 'fewer'}" if change else "None"
        rows.append([series.name, *keys, words if is_covered else ""])
    header = ("Class", "This period", "Confirmed", "Suggested", "Previous period", "Change")
    return Section(
        "Against the previous period", paragraphs, Grid(header, (5, 2, 2, 2, 3, 2), rows)
    )


def _charts(trends: Trends, span: Span) -> Section:
    shown = span.last_months(max(2 * span.months, _FEWEST_MONTHS_CHARTED))
    figures = [over_time(trends, series, shown) for series in trends.series]
    return Section("Charts", figures=[pareto(trends, span), *figures])


def _accuracy(results: Results) -> Section:
    share = score(results).overall
    if not share.total:
        text = "Accuracy has not been measured in this project, so this review claims none."
        return Section("Accuracy", [text])
    low, high = share.interval
    text = (
        f"Measured on {basis_in_words(results)}, whose labels the model never learned from, its "
        f"suggestion was right for {share.right:,}: {share.value:.0%}, with a 95% interval of "
        f"{low:.0%} to {high:.0%}. They come from the whole project, not from this period alone."
    )
    return Section("Accuracy", [" ".join([text, *scope_in_words(results)])])


def _method(trends: Trends, model: str) -> Section:
    paragraphs = [
        f"Classes were suggested by {model}, which learned from the references below and from "
        "confirmed labels. A person's label always counts before the model's.",
        "Limits come from each class's rate in the baseline. They are exact for rare counts, and "
        "wider where the baseline varied more than chance alone explains (Poisson or negative "
        "binomial). With nothing changed, a month is meant to pass the alert limit at most once "
        f"in {1 / ALERT_CHANCE:.0f} and the action limit once in {1 / ACTION_CHANCE:.0f}. A "
        f"sustained rise is {RUN[trends.unit]} months in a row that together pass their action "
        "limit.",
        "A signal says that there were more reports than usual. It does not say why. This review "
        "is advice: the quality system stays the system of record.",
    ]
    if trends.batches:
        rates = f"Charts and limits are per batch, with batches from “{trends.batches.file_name}”."
        paragraphs.insert(2, rates)
    return Section("Method", paragraphs)


def _references(results: Results) -> Section:
    names = results.state.class_names
    rows = sorted(
        [
            names[r.class_id],
            r.name,
            *(fact or "not given" for fact in (r.number, r.version, day_name(r.effective))),
            r.sha256[:12],
        ]
        for r in results.state.references
    )
    header = ("Class", "Document", "Number", "Version", "Effective", "File hash")
    text = "The documents in use when this review was made. The hash identifies the exact file."
    return Section("References", [text], Grid(header, (3, 5.6, 2, 1.8, 2.2, 2.6), rows))


def _report_list(results: Results, rows: Ints) -> Section:
    reports = results.state.reports
    lines = [
        [
            reports[row].key,
            day_name(reports[row].date),
            opening_of(results, row),
            results.label_text(row),
            status_of(results, row),
        ]
        for row in rows.tolist()
    ]
    header = ("Id", "Date", "Report", "Class", "Status")
    text = "Each report's first line. The workbook has its whole text and your own columns."
    return Section("Reports", [text], Grid(header, (2, 2.1, 7, 3.4, 2), lines, lists_reports=True))
