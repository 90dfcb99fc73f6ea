"""`dcri extract`: what the importer reads."""

import csv
import io
from pathlib import Path

import click

from dcri_desktop.cli.common import PATH, read_corpus, say, table_options
from dcri_desktop.domain.imports import TableOptions


@click.command()
@click.argument("file", type=PATH)
@table_options
def extract(file: Path, table: TableOptions) -> None:
    """Print a document's text, or the records of a table or folder as CSV."""
    from dcri_desktop.services.importing.reading import TABLE_SUFFIXES, read_document

    output = io.StringIO(newline="")
    if file.is_dir() or file.suffix.lower() in TABLE_SUFFIXES or table != TableOptions():
        batch = read_corpus(file, table)
        for row in (*batch.rejected, *(row for row, _ in batch.left_out), *batch.notes):
            say(batch.worded(row))
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow(["id", "date", "text"])
        writer.writerows((report.key, report.date, report.text) for report in batch.reports)
    else:
        document = read_document(file)
        for note in document.notes:
            say(note)
        print(document.text, file=output)
    # As bytes, so that the output is UTF-8 whatever the console's code page.
    click.echo(output.getvalue().encode(), nl=False)
