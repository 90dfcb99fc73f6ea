import zipfile
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from dcri_desktop.ui.widgets.figure_plots import FigureChart
from dcri_desktop.ui.widgets.signal_list import LiveSignals
from support.dated_site import (
    BURST,
    STEADY,
    click_bar,
    fill_dated,
    listed_reports,
    pdf_pages,
    sheets_of,
    turn_to,
    write_batches,
)
from support.driver import column_of

NOVEMBER = {"S-2026-11", *(row[0] for row in BURST)}


@pytest.fixture
def trends(user, project, tmp_path):
    user.open(fill_dated(project, tmp_path))
    return user.go("Trends")


def test_the_examples_planted_rise_is_found_with_default_settings(user):
    user.menu("Open the example")
    workspace = user.window.workspace
    assert "Trends · 1 signal" in column_of(workspace.sidebar, 0)
    signals = LiveSignals(user.session, workspace.go)
    signals.setParent(user.pane)
    signals.show()
    user.settle()
    assert column_of(signals, 0)[0].startswith("Sampling: a sustained rise from Jul 2026 to Dec")
    user.click_cell(signals, 0)
    assert "Sampling: reports by month" in user.words()


def test_every_bar_signal_and_cell_leads_to_its_reports(user, trends):
    user.click_cell(trends.over_time.classes, 1)
    click_bar(user, trends.over_time.card.chart, "Nov 2026")
    assert listed_reports(user) == NOVEMBER
    user.go("Trends")
    signals = trends.over_time.signals
    user.click_cell(signals, [f.headline[:8] for f in signals.findings].index("Sampling"))
    assert listed_reports(user) == NOVEMBER

    user.go("Trends")
    turn_to(user, "Table")
    assert column_of(trends.counts.table, 3)[1] == "▲ 10 · 0 confirmed, 10 suggested"
    user.click_cell(trends.counts.table, 1, 3)
    assert listed_reports(user) == NOVEMBER

    user.go("Trends")
    turn_to(user, "Pareto")
    user.choose(trends.range, "Last 3 months")
    click_bar(user, trends.pareto.chart, "Filters")
    assert listed_reports(user) == {"F-2026-10", "F-2026-11", "F-2026-12"}

    user.go("Trends")
    turn_to(user, "By column")
    assert column_of(trends.breakdown.table, 0) == ["B", "A"]
    user.click_cell(trends.breakdown.table, 0, 1)
    assert listed_reports(user) == NOVEMBER | {"S-2026-10", "S-2026-12"}


def test_a_chosen_baseline_is_kept_and_can_be_undone(user, trends):
    user.click("Baseline")
    user.dialog.automatic.setChecked(False)
    user.choose(user.dialog.last, "Feb 2025")
    assert not user.dialog.go_ahead.isEnabled()
    user.choose(user.dialog.last, "Nov 2026")
    user.click("Apply")
    assert "Baseline Jan 2025 to Nov 2026" in user.words()
    assert not trends.over_time.signals.findings
    user.menu("Undo")
    assert "Baseline Jan 2025 to Dec 2025 (automatic)" in user.words()


def test_rates_per_batch(user, trends, picks, tmp_path):
    picks.append([write_batches(tmp_path, {"2026-11": 100})])
    user.pick(trends.batches, "Import")
    assert "Found 330 batches, Jan 2025 to Dec 2026." in user.words()
    user.click("Import the batches")
    assert "reports per batch by month" in user.words()
    assert not trends.over_time.signals.findings
    user.choose(trends.unit, "By week")
    assert "no batches by week, so these are counts" in user.words()
    user.pick(trends.batches, "Remove")
    assert not trends.measure.isVisible()


def test_without_dates_the_pane_says_what_to_do_and_still_ranks_the_classes(at_site):
    pane = at_site.go("Trends")
    assert "choose their date column" in at_site.words()
    turn_to(at_site, "Pareto")
    assert sum(point.value for point in pane.pareto.chart.points) == 12


def test_charts_export_light_as_png_and_svg(user, trends, picks, tmp_path):
    user.menu("Dark")
    for name in ("chart.png", "chart.svg"):
        picks.append([tmp_path / name])
        user.click("Export chart")
    click_bar(user, trends.over_time.card.chart, "Nov 2026")
    assert listed_reports(user) >= NOVEMBER
    user.menu("Light")
    picture = QImage(str(tmp_path / "chart.png"))
    assert (picture.width(), picture.pixelColor(2, 2).name()) == (1800, "#ffffff")
    words = "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert "reports by month" in words and "Action limit" in words
    assert f"model {user.session.results.draft.id}" in words


def test_a_review_holds_users_text_as_text_and_leads_to_its_reports(user, project, picks, tmp_path):
    markup, endless = "<b>Filter</b> &amp; <img src=x>", "=1+1 filter\x0b🙂 " + "x" * 40_000
    odd = [("<i>", "2026-12-01", markup, "=A1"), ("long", "2026-12-02", endless, "A")]
    user.open(fill_dated(project, tmp_path, STEADY + BURST + odd))
    pane = user.go("Trends")
    head, title = user.state.trail.entries[-1], "=Sheet1!A1 <h1>"
    user.click("Periodic review")
    user.dialog.name.setText(title)
    user.click("Make the review")
    picks += [[tmp_path / "review.pdf"], [tmp_path / "review.xlsx"]]
    user.click("Export PDF")
    user.click("Export workbook")

    pages = pdf_pages(tmp_path / "review.pdf")
    assert all(head.hash in page for page in pages)
    for words in (title, markup, "x…", "Sampling: above the action limit in Nov 2026"):
        assert words in " ".join(pages)
    sheets = sheets_of(tmp_path / "review.xlsx")
    rows = {row[0]: row for row in sheets["Reports"]}
    assert rows["<i>"][-1] == "=A1"
    assert "".join(rows["long"][4:-1]) == user.state.reports[-1].text
    assert ["Sampling", 20, 0, 20, 12, "8 more"] in sheets["Against the previous period"]
    with zipfile.ZipFile(tmp_path / "review.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert "xl/charts/chart5.xml" in parts
    assert not [name for name, content in parts.items() if b"<f>" in content]

    charts = {chart.accessibleName(): chart for chart in pane.reviews.findChildren(FigureChart)}
    click_bar(user, charts["Sampling: reports by month"], "Nov 2026")
    assert listed_reports(user) == NOVEMBER
