from support.site import (
    SOPS,
    write_sops,
)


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
    user.open(project)
    user.drop(user.window, [write_sops(tmp_path, SOPS | {"Blank": ""})])
    assert len(user.state.classes) == 3
    assert "“Blank.txt” is empty" in user.words()
