from datetime import date

import pytest

from dcri_desktop.domain.errors import ChoiceNeeded, UserError
from dcri_desktop.readers.rows.production import ProductionTable
from dcri_desktop.readers.tables.formats import read_table
from support.site import write_csv


def read(tmp_path, rows, order=None):
    table = ProductionTable(read_table(write_csv(tmp_path / "made.csv", rows)))
    return table.read(table.likely_date_column, table.likely_count_column, order)


@pytest.mark.parametrize("month", ["2026-03", "03/2026", "Mar 2026", "März 2026", "Mar-26"])
def test_a_number_for_each_month(tmp_path, month):
    production = read(tmp_path, [("Month", "Batches made"), (month, "1,200")])
    assert (production.made, production.is_totals) == ({date(2026, 3, 1): 1200}, True)


def test_a_batch_number_is_not_a_number_of_batches(tmp_path):
    rows = [("Batch number", "Made on"), ("1001", "2026-03-04"), ("1002", "2026-03-04")]
    assert read(tmp_path, rows).made == {date(2026, 3, 4): 2}


def test_every_row_is_accounted_for(tmp_path):
    rows = [("Month", "Lots"), ("2026-01", "4"), ("soon", "5"), ("2026-03", "2.5")]
    assert read(tmp_path, rows).problems == (
        "Row 3 is left out: “soon” is not a date.",
        "Row 4 is left out: “2.5” is not a whole number.",
    )


def test_day_and_month_are_never_guessed(tmp_path):
    rows = [("Lot", "Date"), ("A1", "03/04/2026")]
    with pytest.raises(ChoiceNeeded):
        read(tmp_path, rows)
    assert read(tmp_path, rows, "dmy").made == {date(2026, 4, 3): 1}


def test_a_table_without_dates_is_refused(tmp_path):
    with pytest.raises(UserError, match="No batches were found"):
        read(tmp_path, [("Lot", "Product"), ("A1", "Tablets")])
