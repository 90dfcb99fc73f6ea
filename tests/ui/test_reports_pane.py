from support.driver import column_of
from support.site import (
    confirmed,
)


def test_reports_are_searched_filtered_sorted_and_labelled(at_site):
    pane = at_site.go("Reports")
    at_site.menu("Find")
    at_site.type("CLAMP loose")
    assert column_of(pane.table, 0) == ["U-2", "X-1"]
    pane.search_box.clear()
    at_site.choose(pane.class_filter, "Filters")
    at_site.click_header(pane.table, 2)
    assert column_of(pane.table, 0)[:3] == ["F-3", "F-2", "F-4"]
    pane.table.select_rows([0, 1])
    pane.set_class.menu().aboutToShow.emit()
    at_site.menu("Setup")
    assert confirmed(at_site.state) == {"F-2": "Setup", "F-3": "Setup"}
    at_site.choose(pane.class_filter, "All classes")
    at_site.choose(pane.standing_filter, "Confirmed")
    assert column_of(pane.table, 0) == ["F-3", "F-2"]
