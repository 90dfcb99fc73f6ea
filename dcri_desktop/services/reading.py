"""Looking into a user's file, without changing any project."""

from dcri_desktop.readers.documents import DOCUMENT_SUFFIXES, read_document
from dcri_desktop.readers.labels import find_label_layout, read_labels
from dcri_desktop.readers.layout import Layout, find_layout
from dcri_desktop.readers.reports import read_reports
from dcri_desktop.readers.table import Table
from dcri_desktop.readers.tables import TABLE_SUFFIXES, read_table

__all__ = [
    "DOCUMENT_SUFFIXES",
    "TABLE_SUFFIXES",
    "Layout",
    "Table",
    "find_label_layout",
    "find_layout",
    "read_document",
    "read_labels",
    "read_reports",
    "read_table",
]
