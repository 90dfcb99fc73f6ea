import pytest

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import TableOptions
from dcri_desktop.readers.rows.layout import find_layout
from dcri_desktop.readers.tables.formats import read_table

PROSE = "The seal leaked during the transfer"


@pytest.fixture
def layout_of(write):
    return lambda text, **options: find_layout(read_table(write(text)), TableOptions(**options))


def test_everything_is_settled_and_settling_again_changes_nothing(exports):
    table = read_table(exports / "export-semicolons-title-footer.csv")
    layout = find_layout(table, TableOptions())
    assert layout.options == TableOptions(
        None, 4, "Record ID", ("Short Description", "Description"), "Date Opened", "dmy", ""
    )
    assert list(layout.data_rows) == [4, 5, 6, 7, 8, 9]
    assert find_layout(table, layout.options) == layout


@pytest.mark.parametrize(
    ("above", "header", "row"),
    [
        ("Exported,2026-04-30\nBy,QA\n\n", "id,text", 4),
        ("General,Details\n", "Record ID,Description", 2),
        ("Monatsliste\n\n", "Vorgang,Hergang", 3),
        ("", "Vorgang,Hergang", 1),
        ("", ",Hergang", 1),
    ],
)
def test_header_is_found(layout_of, above, header, row):
    assert layout_of(f"{above}{header}\nD1,{PROSE}\nD2,{PROSE}\n").options.header_row == row


def test_table_without_header_loses_no_row(layout_of):
    layout = layout_of(f"D1,{PROSE}\nD2,{PROSE}\n")
    assert (layout.options.header_row, list(layout.data_rows)) == (0, [0, 1])
    assert (layout.options.id_column, layout.options.text_columns) == ("Column A", ("Column B",))


def test_names_are_unique_and_never_empty(layout_of):
    layout = layout_of("id,Lot,,lot,text,\n1,a,b,c,d,\n")
    assert layout.columns == ("id", "Lot", "Column C", "lot (2)", "text")


@pytest.mark.parametrize(
    "footer", ["Total,2", "2 records found", "Page 1 of 1", "Nur zum internen Gebrauch", "id,text"]
)
def test_footer_is_left_out(layout_of, footer):
    assert list(layout_of(f"id,text\nD1,a\nD2,b\n,\n{footer}\n").data_rows) == [1, 2]


@pytest.mark.parametrize("last", ["D3,", ",Total organic carbon high", "3", "D3,Page 1 of 2"])
def test_last_row_is_not_mistaken_for_a_footer(layout_of, last):
    assert list(layout_of(f"id,text\nD1,a\nD2,b\n{last}\n").data_rows) == [1, 2, 3]


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("Lot ID,PR ID", ["L1,7", "L2,7"], "PR ID"),
        ("No.,deviationNumber", ["1,A", "2,B"], "deviationNumber"),
        ("Site,Notification", ["X,200041", "Y,200042"], "Notification"),
        ("No.,Lot Number", ["1,L1", "2,L2"], ""),
        ("Product ID,Site", ["P1,X", "P2,X"], ""),
    ],
)
def test_id_is_the_reports_own(layout_of, header, values, expected):
    text = f"{header},Description\n" + "".join(f"{value},{PROSE}\n" for value in values)
    assert layout_of(text).options.id_column == expected


def test_text_leaves_out_conclusions_and_date_leaves_out_deadlines(layout_of):
    options = layout_of(
        "id,Due Date,Created,Title,Product Description,Root Cause Summary,Long Text,Class\n"
        f"1,2026-05-01,2026-04-01,Leak,{PROSE},{PROSE},{PROSE},seals\n"
    ).options
    assert (options.text_columns, options.date_column) == (("Title", "Long Text"), "Created")
    assert options.label_column == ""


def test_column_named_text_is_the_whole_text(layout_of):
    assert layout_of(f"id,title,Text\n1,{PROSE},a\n").options.text_columns == ("Text",)


def test_unclear_text_is_a_question_beside_a_guess(layout_of):
    layout = layout_of(f"id,Hergang,Folge\n1,{PROSE},{PROSE}\n")
    assert layout.question.choice == "text_columns"
    assert layout.options.text_columns == ("Hergang", "Folge")


def test_choices_match_loosely_and_come_in_file_order(layout_of):
    options = layout_of(
        "id,Title,Body,Date\n1,a,b,2026-01-02\n", text_columns=(" BODY", "title"), date_column=""
    ).options
    assert (options.text_columns, options.date_column) == (("Title", "Body"), "")


def test_choices_that_do_not_exist_are_refused(layout_of):
    with pytest.raises(UserError, match=r'no column "Key".*"id", "text"'):
        layout_of("id,text\n1,a\n", id_column="Key")
    with pytest.raises(UserError, match="no row 9"):
        layout_of("id,text\n1,a\n", header_row=9)
