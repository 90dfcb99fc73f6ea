from support.site import (
    TRUTH,
    write_labels,
)


def test_accuracy_is_claimed_only_with_test_labels(at_site, picks, tmp_path):
    at_site.go("Accuracy")
    assert "Not measured" in at_site.words()
    picks.append([write_labels(tmp_path, {"F-1": "Setup", "S-1": TRUTH["S-1"]})])
    at_site.click("Import test labels")
    at_site.click("Import 2 rows")
    assert "50%" in at_site.words()
    assert not at_site.state.labels
