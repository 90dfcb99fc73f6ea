from datetime import date

import pytest

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.periods import Span, Unit
from dcri_desktop.services.importing.reading import read_table
from dcri_desktop.services.model.classification import Classifier
from dcri_desktop.services.model.results import Results
from dcri_desktop.services.trends.baseline import choose_baseline
from dcri_desktop.services.trends.batches_made import ProductionTable, import_batches
from dcri_desktop.services.trends.periodic_review import compile_review
from dcri_desktop.services.trends.series import Trends
from dcri_desktop.services.trends.signals import Urgency, findings_of, when_quiet
from dcri_desktop.services.trends.trend_figures import over_time
from support.dated_site import BURST, STEADY, fill_dated, write_batches


def results_of(project):
    return Results.of(project.state, Classifier().classify(project.state))


def sampling_bars(trends):
    series = next(series for series in trends.series if series.name == "Sampling")
    return {bar.name: bar for bar in over_time(trends, series, None).bars}


@pytest.mark.parametrize("unit", Unit)
def test_each_dated_report_is_in_one_period(project, tmp_path, unit):
    trends = Trends(results_of(fill_dated(project, tmp_path)), unit)
    keys = [key for bar in over_time(trends, trends.series[0], None).bars for key in bar.keys]
    assert sorted(keys) == sorted(row[0] for row in STEADY + BURST)
    assert sum(series.counts for series in trends.series[1:]).tolist() == [*trends.series[0].counts]


def test_empty_and_partial_months(project, tmp_path):
    bars = sampling_bars(Trends(results_of(fill_dated(project, tmp_path, STEADY[1:-1]))))
    assert bars["Mar 2026"].description.startswith("Mar 2026: no reports")
    assert [name for name, bar in bars.items() if bar.is_partial] == ["Jan 2025", "Dec 2026"]
    assert not bars["Jan 2025"].in_baseline


def test_a_mistyped_year_does_not_move_the_charts(project, tmp_path):
    again = [(f"{key}b", *rest) for key, *rest in STEADY]
    strays = [("far", "2062-01-05", "Filter torn", "A"), ("none", "", "Filter torn", "A")]
    trends = Trends(results_of(fill_dated(project, tmp_path, STEADY + again + strays)))
    assert len(trends.periods) == 24
    assert trends.keys(trends.undated) == ["far", "none"]


def test_a_signal_becomes_an_earlier_one(project, tmp_path):
    long_ago = [(key, "2026-05-10", *rest) for key, _, *rest in BURST]
    found = findings_of(Trends(results_of(fill_dated(project, tmp_path, STEADY + long_ago))))
    assert [(f.urgency, f.headline) for f in found if f.class_id] == [
        (Urgency.EARLIER, "Sampling: above the action limit in May 2026")
    ]


def test_too_few_months_give_no_limits(project, tmp_path):
    trends = Trends(results_of(fill_dated(project, tmp_path, STEADY[:12])))
    assert not findings_of(trends)
    assert "Import more months" in when_quiet(trends)
    with pytest.raises(UserError, match="at least 4 months"):
        choose_baseline(project, Span(date(2025, 1, 1), date(2025, 2, 28)))


def test_rates_need_batches_for_the_period(project, tmp_path):
    table = ProductionTable(read_table(write_batches(tmp_path, {"2026-11": 100, "2026-06": 0})))
    import_batches(fill_dated(project, tmp_path), table.read("Month", "Batches", None))
    results = results_of(project)
    bars = sampling_bars(Trends(results, Unit.MONTH, wants_rates=True))
    assert "100 batches: 0.1 per batch" in bars["Nov 2026"].description
    assert not bars["Nov 2026"].is_alert
    assert "no rate" in bars["Jun 2026"].description
    assert Trends(results, Unit.WEEK, wants_rates=True).batches is None


def test_a_review_knows_nothing_of_later_months_or_of_missing_earlier_ones(project, tmp_path):
    results = results_of(fill_dated(project, tmp_path))
    review = compile_review(
        results, "", Span(date(2025, 1, 1), date(2025, 12, 31)), per_batch=False
    )
    sections = {section.title: section for section in review.sections}
    assert review.outcome == "36 reports, 0 signals"
    assert "0 of the review's 12 months could be judged" in sections["Signals"].paragraphs[1]
    assert {row[-1] for row in sections["Against the previous period"].grid.rows} == {""}
    assert "claims none" in sections["Accuracy"].paragraphs[0]
