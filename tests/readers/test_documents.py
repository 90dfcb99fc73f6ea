from email.message import EmailMessage

import pytest

from dcri_desktop.domain.errors import UserError
from dcri_desktop.readers.documents.formats import read_document

OFFICE = "http://schemas.openxmlformats.org"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_plain_text_and_its_original(write, encoding):
    content = "# 5 µm\r\nat 37 °C".encode(encoding)
    document = read_document(write(content, "sop.MD"))
    assert (document.text, document.content) == ("# 5 µm\nat 37 °C", content)


def test_empty_text_file(write):
    assert read_document(write("", "sop.txt")).text == ""


def test_web_page_reads_as_shown(write):
    page = (
        "<title>x</title><script>y</script><h1>Seals</h1><p>Check <b>e</b>ach\n seal<br>&amp; sign"
    )
    assert read_document(write(page, "sop.html")).text == "Seals\n\nCheck each seal\n& sign"


@pytest.mark.parametrize("name", ["sop.rtf", "sop.doc"])
def test_rich_text_under_either_name(write, name):
    content = rb"{\rtf1\ansi 5 \'b5m \u-10179?\u-8704?\par\trowd a\cell b\cell\row}"
    assert read_document(write(content, name)).text == "5 µm 😀\n\na | b"


def test_mail_gives_subject_and_body_only(write):
    message = EmailMessage()
    message["Subject"] = "Fuite détectée"
    message.set_content("<div>Утечка</div>", subtype="html", charset="koi8-r")
    message.add_attachment("attached", filename="a.txt")
    assert read_document(write(bytes(message), "a.eml")).text == "Fuite détectée\n\nУтечка"


def test_word_reads_with_changes_accepted(write_archive):
    def links(kind, target):
        return (
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="r1" '
            f'Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    spaces = (
        f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" '
        f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    )
    body = (
        f"<w:p><w:moveFrom>{run('Sign.')}</w:moveFrom>{run('Hold for ')}"
        f"<w:del><w:r><w:delText>20</w:delText></w:r></w:del><w:ins>{run('30')}</w:ins></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{run('In a cell')}</w:p></w:tc></w:tr></w:tbl>"
        f"<w:p><w:moveTo>{run('Sign.')}</w:moveTo></w:p>"
    )
    members = {
        "_rels/.rels": links("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": links("header", "header1.xml"),
        "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
        "word/header1.xml": f"<w:hdr {spaces}><w:p>{run('SOP-12')}</w:p></w:hdr>",
    }
    text = read_document(write_archive("sop.docx", members)).text
    assert text == "SOP-12\n\nHold for 30\n\nIn a cell\n\nSign."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        *((f"a.{suffix}", b"no such thing", "damaged") for suffix in ("pdf", "docx", "rtf", "msg")),
        ("a.eml", b"no such thing", "damaged"),
        ("a.pdf", b"", "empty"),
        ("a.doc", bytes.fromhex("d0cf11e0a1b11ae1"), r"save it as \.docx"),
        ("a.png", b"x", "Save it as DOCX"),
        ("a.txt", bytes(99), "not readable text"),
    ],
)
def test_refusal_names_file_and_cause(write, name, content, cause):
    with pytest.raises(UserError, match=f"{name} .*{cause}"):
        read_document(write(content, name))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(UserError, match=r"gone\.txt was not found"):
        read_document(tmp_path / "gone.txt")
    with pytest.raises(UserError, match="not a file"):
        read_document(tmp_path)


def test_word_headings_are_marked(shared):
    assert "# Molière" in read_document(shared / "files" / "HeaderFooterUnicode.docx").text
