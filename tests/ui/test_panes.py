import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTableView

from dcri_desktop.services.classification import Classifier
from dcri_desktop.ui.crash import report_bug
from dcri_desktop.ui.navigation import Place
from dcri_desktop.ui.theme import DARK, LIGHT, colours
from support.driver import column_of
from support.site import (
    REPORTS,
    SOPS,
    TRUTH,
    confirmed,
    fill,
    write_csv,
    write_labels,
    write_sops,
)


def open_in(user, project):
    project.close()
    user.window.open_project(project.path)
    user.settle()


def click_header(user, table, column):
    header = table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(column) + 20, 8)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.settle()


@pytest.mark.parametrize("place", [place for place in Place if place != Place.AUDIT])
def test_every_empty_pane_says_what_to_do(user, project, place):
    open_in(user, project)
    user.go(place)
    assert (
        "Add a reference" if place == Place.REFERENCES else "Import your reports"
    ) in user.words()


def test_every_pane_survives_undoing_everything_and_redoing_it(at_site, qtmodeltester):
    for place in Place:
        pane = at_site.go(place)
        for table in pane.findChildren(QTableView):
            if hasattr(table, "cells"):
                qtmodeltester.check(table.cells)
        for step in ("Undo", "Undo", "Redo", "Redo"):
            at_site.menu(step)
            at_site.window.grab()
        assert not pane.is_empty


def test_sixty_long_class_names_fit_a_small_screen_in_the_dark(user, project, tmp_path):
    words = [f"part{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(60)]
    sops = {f"{word} {'long name ' * 6}"[:60].strip(): f"{word} step" for word in words}
    open_in(
        user, fill(project, tmp_path, {f"R{n}": f"{w} failed" for n, w in enumerate(words)}, sops)
    )
    user.menu("Dark")
    assert colours() is DARK
    for place in Place:
        user.go(place)
        user.window.grab()
        least = user.window.minimumSizeHint()
        assert least.width() <= 1280 and least.height() <= 640, place
    user.menu("Light")
    assert colours() is LIGHT

    key = user.go("Review").worklist.current
    user.type("partbc")
    user.press(Qt.Key.Key_Return)
    assert confirmed(user.state)[key].startswith("partbcx")


def test_users_text_is_never_markup(user, project, tmp_path):
    markup = "<b>bold</b> <img src=x> &amp; filter"
    fill(project, tmp_path, {"<i>": markup} | REPORTS, SOPS)
    open_in(user, project)
    user.go("References")
    user.click("Rename")
    user.type("<h1>A & B")
    user.click("OK")
    reports = user.go("Reports")
    assert markup in reports.reader.toPlainText()
    assert "<h1>A & B" in reports.reader.toPlainText()
    assert "&lt;b&gt;" in reports.table.model().index(0, 2).data(Qt.ItemDataRole.ToolTipRole)
    labels = user.window.workspace.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_reports_are_searched_filtered_sorted_and_labelled(at_site):
    pane = at_site.go("Reports")
    at_site.menu("Find")
    at_site.type("CLAMP loose")
    assert column_of(pane.table, 0) == ["U-2", "X-1"]
    pane.search_box.clear()
    at_site.choose(pane.class_filter, "Filters")
    click_header(at_site, pane.table, 2)
    assert column_of(pane.table, 0)[:3] == ["F-3", "F-2", "F-4"]
    pane.table.select_rows([0, 1])
    pane.set_class.menu().aboutToShow.emit()
    at_site.menu("Setup")
    assert confirmed(at_site.state) == {"F-2": "Setup", "F-3": "Setup"}
    at_site.choose(pane.class_filter, "All classes")
    at_site.choose(pane.standing_filter, "Confirmed")
    assert column_of(pane.table, 0) == ["F-3", "F-2"]


def test_a_highlighted_word_leads_to_its_term_and_on_to_its_reports(at_site):
    at_site.click_link(at_site.go("Reports").reader, "membrane")
    terms = at_site.pane
    assert terms.detail.toPlainText().startswith("membrane")
    at_site.click_link(terms.detail, "Show its 2 reports")
    assert column_of(at_site.pane.table, 0) == ["F-1", "F-3"]


def test_terms_are_sorted_by_a_class_and_found_by_any_form(at_site):
    pane = at_site.go("Terms")
    click_header(at_site, pane.table, 3)
    weights = [float(text.replace("−", "-")) for text in column_of(pane.table, 3)]
    assert weights == sorted(weights, reverse=True)
    assert column_of(pane.table, 0)[0] in ("sample", "syringe", "port", "counted")
    pane.search_box.setText("gaskets")
    at_site.settle()
    assert column_of(pane.table, 0) == ["gasket"]


def test_a_class_is_added_and_takes_a_dropped_document(at_site, tmp_path):
    pane = at_site.go("References")
    at_site.click("New class")
    at_site.type("Cleaning")
    at_site.click("OK")
    assert "Drop this class's SOP here" in at_site.words()
    at_site.click_cell(pane.class_list, 0)
    (tmp_path / "cip.txt").write_text("Rinse with caustic.")
    spot = pane.class_list.visualRect(pane.class_list.model().index(3, 0)).center()
    at_site.drop(pane.class_list.viewport(), [tmp_path / "cip.txt"], spot)
    assert [r.name for r in at_site.state.references_of(pane.current.id)] == ["cip.txt"]
    assert (pane.current.name, pane.reader.toPlainText()) == ("Cleaning", "Rinse with caustic.")


def test_files_that_were_left_out_are_named(user, project, tmp_path):
    open_in(user, project)
    user.drop(user.window, [write_sops(tmp_path, SOPS | {"Blank": ""})])
    assert len(user.state.classes) == 3
    assert "“Blank.txt” is empty" in user.words()


def test_the_preview_asks_about_ambiguous_dates_and_takes_corrections(user, project, tmp_path):
    rows = [
        ("Deviation list",),
        ("No", "Opened", "Title", "Cause"),
        ("007", "01/02/2026", "Seal leaked", "Worn"),
    ]
    open_in(user, project)
    user.drop(user.window, [write_csv(tmp_path / "export.csv", rows)])
    dialog = user.dialog
    assert not dialog.go_ahead.isEnabled()
    assert "01/02/2026" in dialog.question.message.text()
    user.choose(dialog.date_order, "Day first: 31/12")
    user.choose(dialog.id_column, "No")
    dialog.text_columns.item(3).setCheckState(Qt.CheckState.Checked)
    user.settle()
    user.click("Import 1 row")
    assert user.state.reports[0][:3] == ("007", "Seal leaked\n\nWorn", "2026-02-01")


def test_accuracy_is_claimed_only_with_test_labels(at_site, picks, tmp_path):
    at_site.go("Accuracy")
    assert "Not measured" in at_site.words()
    picks.append([write_labels(tmp_path, {"F-1": "Setup", "S-1": TRUTH["S-1"]})])
    at_site.click("Import test labels")
    at_site.click("Import 2 rows")
    assert "50%" in at_site.words()
    assert not at_site.state.labels


def test_labelling_can_be_cancelled_and_resumed(user, site, monkeypatch):
    classify, release = Classifier.classify, threading.Event()

    def slow(self, state, progress, *others):
        while not release.wait(0.01):
            progress("Labelling reports", 0.5)
        return classify(self, state, progress, *others)

    monkeypatch.setattr(Classifier, "classify", slow)
    site.close()
    user.window.open_project(site.path)
    user.wait(user.window.status.cancel.isVisible)
    user.click("Cancel")
    assert "Labelling is paused" in user.words()
    release.set()
    user.click("Label the reports")
    assert user.session.current_draft


def test_a_file_that_is_no_project_leaves_the_open_one_alone(at_site, picks, tmp_path):
    picks.append([tmp_path / "reports.csv"])
    at_site.menu("Open…")
    assert "not a DCRI Desktop project" in at_site.message()
    assert len(at_site.state.reports) == len(REPORTS)


def test_an_answer_that_cannot_be_saved_comes_back(user, site):
    user.window.open_project(site.path)  # while `site` still has it
    user.settle()
    key = user.go("Review").worklist.current
    user.press("1")
    assert "has it open" in user.message()
    assert (user.pane.worklist.current, dict(user.state.labels)) == (key, {})


def test_a_bug_is_logged_without_the_reports_text(user, tmp_path):
    try:
        raise KeyError(REPORTS["F-1"])
    except KeyError as error:
        report_bug(user.window, tmp_path / "errors.log", KeyError, error, error.__traceback__)
    assert "errors.log" in user.message()
    log = (tmp_path / "errors.log").read_text()
    assert "KeyError" in log
    assert "membrane" not in log
