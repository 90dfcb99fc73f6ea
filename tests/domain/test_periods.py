from datetime import date
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from dcri_desktop.domain.periods import DAY, Span, Unit, months_before


@given(st.sampled_from(Unit), st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.integers(0, 800))
def test_periods_leave_no_gap_and_have_names_of_their_own(unit, first, days):
    span = Span(first, first + days * DAY)
    periods = unit.covering(span)
    assert Span(periods[0].first, periods[-1].last).holds(span)
    assert all(map(span.meets, periods))
    assert all(a.last + DAY == b.first for a, b in pairwise(periods))
    assert len(set(map(unit.name_of, periods))) == len(periods)


def test_names():
    day = date(2027, 1, 1)
    assert [unit.name_of(unit.around(day)) for unit in Unit] == ["W53 2026", "Jan 2027", "Q1 2027"]
    assert Unit.WEEK.around(day).text == "28 Dec 2026 to 3 Jan 2027"
    assert Unit.QUARTER.around(day).earlier(3).text == "Oct 2026 to Dec 2026"


def test_looking_back_from_the_end_of_a_month():
    assert months_before(date(2026, 8, 31), 6) == date(2026, 2, 28)
    assert months_before(date(2026, 8, 15), 24) == date(2024, 8, 15)
