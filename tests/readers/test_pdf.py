import pytest

from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.readers import limits
from dcri_desktop.readers.documents.formats import read_document

PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def line(text, top, left=50):
    return f"BT /F 10 Tf {left} {800 - top} Td ({text}) Tj ET"


@pytest.fixture
def write_pdf(write):
    def write_pdf(*pages):
        font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Kids[{kids}]/Count {len(pages)}>>"]
        for drawing in map("\n".join, pages):
            objects += [
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}"
                f"/Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
            ]
        body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
        return write(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF", "sop.pdf")

    return write_pdf


def paragraphs(path):
    return read_document(path).text.split("\n\n")


def test_paragraphs_flow_across_lines_and_pages_without_running_lines(write_pdf):
    path = write_pdf(
        [
            line("SOP-12 Filter testing, page 1 of 2", 30),
            line("1 Scope", 100),
            line("Every filter is tested before use in manu-", 130),
            line("facture, and the result is sent to the", 142),
            line("1", 780),
        ],
        [
            line("SOP-12 Filter testing, page 2 of 2", 30),
            line("Quality unit for an in-", 100),
            line("use review.", 112),
            line("2. Sign the record.", 124),
            line("2", 780),
        ],
    )
    assert paragraphs(path) == [
        "1 Scope",
        "Every filter is tested before use in manufacture, and the result is sent to the "
        "Quality unit for an in-use review.",
        "2. Sign the record.",
    ]


def test_headings_drawn_first_go_to_their_place(write_pdf):
    page = [line("Scope", 100), line("Method", 200), line("All.", 130), line("Test.", 230)]
    assert paragraphs(write_pdf(page)) == ["Scope", "All.", "Method", "Test."]


def test_columns_stay_whole(write_pdf):
    page = [line("A.", 100), line("B.", 200), line("C.", 100, 320), line("D.", 200, 320)]
    assert paragraphs(write_pdf(page)) == ["A.", "B.", "C.", "D."]


@pytest.mark.parametrize("page", [[PICTURE], [PICTURE, line("Controlled copy", 30)]])
def test_scan_is_refused_even_with_a_stamp(write_pdf, page):
    with pytest.raises(UserError, match=r"sop\.pdf .*scan"):
        read_document(write_pdf(page))


def test_page_limit(write_pdf, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    with pytest.raises(UserError, match="limit"):
        read_document(write_pdf([line("A.", 100)], [line("B.", 100)]))


def test_long_document_can_be_cancelled_and_read_again(write_pdf):
    path = write_pdf(*([line(f"Step {number}.", 400)] for number in range(500)))
    shares = []

    def cancel_half_way(step, share):
        shares.append(share)
        if share >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_document(path, cancel_half_way)
    assert len(set(shares)) == 251
    assert len(paragraphs(path)) == 500


def test_scanned_pages_among_readable_ones_are_named(write_pdf):
    document = read_document(write_pdf([line("Wet it.", 400)], [PICTURE], [line("Dry it.", 300)]))
    assert "1 scanned page with no text to read (2)" in document.notes[0]
