"""The hash chain: each entry seals its own rows and the entry before it."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterable

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.trail import Entry
from dcri_desktop.store.history import TABLES, Row, to_json


class ContentHash:
    """The hash of the rows that one entry wrote, in the order of `TABLES`."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, table: str, rows: Iterable[Row]) -> None:
        self._hash.update("".join(f"{table}{to_json(row)}\n" for row in rows).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()


def entry_row(entry: Entry) -> Row:
    return (*entry[:6], entry.changes.value, *entry[7:])


def entry_hash(entry: Entry, previous_hash: str) -> str:
    return hashlib.sha256(to_json((previous_hash, *entry_row(entry)[:-1])).encode()).hexdigest()


def read_entries(connection: sqlite3.Connection) -> list[Entry]:
    return [
        Entry._make((*row[:6], Change(row[6]), *row[7:]))
        for row in connection.execute("SELECT * FROM audit ORDER BY id")
    ]


def find_breaks(connection: sqlite3.Connection, progress: Progress) -> list[str]:
    """What was changed behind the trail's back, in plain words."""
    contents: defaultdict[int, ContentHash] = defaultdict(ContentHash)
    for number, table in enumerate(TABLES):
        progress("Checking the audit trail", number / len(TABLES))
        query = f"SELECT entry, {table.columns} FROM {table.name} ORDER BY seq"
        for row in connection.execute(query):
            contents[row[0]].add(table.name, [row[1:]])

    breaks = []
    previous_id, previous_hash = 0, ""
    for entry in read_entries(connection):
        if entry.id != previous_id + 1:
            breaks.append(f"Entry {previous_id + 1} has been removed.")
        elif entry.hash != entry_hash(entry, previous_hash):
            breaks.append(f"Entry {entry.id} has been edited or moved.")
        if entry.content_hash != str(contents.pop(entry.id, ContentHash())):
            breaks.append(f"The records of entry {entry.id} ({entry.summary}) have been changed.")
        previous_id, previous_hash = entry.id, entry.hash
    breaks += [f"There are records of entry {lost}, which the trail lacks." for lost in contents]
    breaks += [
        f"The kept file {sha256[:12]} has been changed."
        for sha256, content in connection.execute(
            "SELECT sha256, CAST(content AS BLOB) FROM originals"
        )
        if hashlib.sha256(content).hexdigest() != sha256
    ]
    return breaks
