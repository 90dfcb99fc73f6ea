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
    """Print a document's text, or a table's records as CSV."""
    from dcri_desktop.services.reading import TABLE_SUFFIXES, read_document

    output = io.StringIO(newline="")
    if file.suffix.lower() in TABLE_SUFFIXES or table != TableOptions():
        batch = read_corpus(file, table)
        for row in (*batch.rejected, *batch.notes):
            say(f"Row {row.row}: {row.reason}")
        writer = csv.writer(output, lineterminator="\n")
        writer.writerow(["id", "date", "text"])
        writer.writerows((report.key, report.date, report.text) for report in batch.reports)
    else:
        print(read_document(file).text, file=output)
    # As bytes, so that the output is UTF-8 whatever the console's code page.
    click.echo(output.getvalue().encode(), nl=False)
