from support.driver import column_of


def test_a_highlighted_word_leads_to_its_term_and_on_to_its_reports(at_site):
    at_site.click_link(at_site.go("Reports").reader, "membrane")
    terms = at_site.pane
    assert terms.detail.toPlainText().startswith("membrane")
    at_site.click_link(terms.detail, "Show its 2 reports")
    assert column_of(at_site.pane.table, 0) == ["F-1", "F-3"]


def test_terms_are_sorted_by_a_class_and_found_by_any_form(at_site):
    pane = at_site.go("Terms")
    at_site.click_header(pane.table, 3)
    weights = [float(text.replace("−", "-")) for text in column_of(pane.table, 3)]
    assert weights == sorted(weights, reverse=True)
    assert column_of(pane.table, 0)[0] in ("sample", "syringe", "port", "counted")
    pane.search_box.setText("gaskets")
    at_site.settle()
    assert column_of(pane.table, 0) == ["gasket"]
