"""Looking into a user's file, without changing any project."""

from dcri_desktop.readers.documents import DOCUMENT_SUFFIXES, read_document
from dcri_desktop.readers.labels import read_labels
from dcri_desktop.readers.pasted import Cut, pasted_reports, pasted_table
from dcri_desktop.readers.report_documents import read_report_documents
from dcri_desktop.readers.reports import read_reports
from dcri_desktop.readers.row_rule import means_cancelled
from dcri_desktop.readers.table import Table
from dcri_desktop.readers.tables import TABLE_SUFFIXES, read_table

__all__ = [
    "DOCUMENT_SUFFIXES",
    "TABLE_SUFFIXES",
    "Cut",
    "Table",
    "means_cancelled",
    "pasted_reports",
    "pasted_table",
    "read_document",
    "read_labels",
    "read_report_documents",
    "read_reports",
    "read_table",
]
