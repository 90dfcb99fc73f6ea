from PySide6.QtCore import Qt

from support.site import (
    write_csv,
)


def test_the_preview_asks_about_ambiguous_dates_and_takes_corrections(user, project, tmp_path):
    rows = [
        ("Deviation list",),
        ("No", "Opened", "Title", "Cause"),
        ("007", "01/02/2026", "Seal leaked", "Worn"),
    ]
    user.open(project)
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
