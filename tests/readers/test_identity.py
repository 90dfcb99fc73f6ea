import pytest

from dcri_desktop.readers.documents.identity import find_identity, title_in


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.txt",
            "Title\nSOP-220, Version 5.0, Effective date 2024-10-07",
            ("SOP-220", "5.0", "2024-10-07"),
        ),
        (
            "a.txt",
            "Document No.: QA-0012\n\nRev. C\n\nEffective: 1 Feb 2026 (all)",
            ("QA-0012", "C", "2026-02-01"),
        ),
        ("SOP-7001_v3.docx", "Effective from 24/03/2026", ("SOP-7001", "3", "2026-03-24")),
        ("a.txt", "Effective date: 01/02/2026", ("", "", "")),
        ("a.txt", "Review a BR-4101 log as in SOP-214. Revision history", ("", "", "")),
    ],
)
def test_only_what_is_stated_plainly_is_read(name, text, expected):
    assert find_identity(name, text) == expected


@pytest.mark.parametrize(
    ("stem", "title"),
    [
        ("SOP-PR-104 Line clearance v3", "Line clearance"),
        ("WI-12_Filters (Rev. 2.1)", "Filters"),
        ("SOP-214", "SOP-214"),
        ("BR-4101 setup", "BR-4101 setup"),
        ("V2 valve checks", "V2 valve checks"),
        ("comp.os.ms-windows.misc", "comp.os.ms-windows.misc"),
    ],
)
def test_a_title_loses_only_the_documents_number_and_version(stem, title):
    assert title_in(stem) == title
