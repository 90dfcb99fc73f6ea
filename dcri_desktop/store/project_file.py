"""Reads and extends one project file. Rows are only ever added, each with its audit entry."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from dcri_desktop.domain.changes import EVERYTHING, Change
from dcri_desktop.domain.errors import Damaged, UserError
from dcri_desktop.domain.progress import Progress, unwatched, watched
from dcri_desktop.domain.state import PARTS, ProjectState, Revision
from dcri_desktop.domain.trail import Action, Entry, Trail
from dcri_desktop.store import chain, migrations
from dcri_desktop.store.connection import connect, transaction
from dcri_desktop.store.copies import building, copy_database
from dcri_desktop.store.errors import distrusting, explained
from dcri_desktop.store.history import TABLES
from dcri_desktop.store.lock import Locked, WriterLock

_ROWS_AT_ONCE = 1000


class ProjectFile:
    def __init__(self, path: Path, holder: str | None, *, may_be_older: bool = False) -> None:
        """Opens a project: to write as `holder`, or only to read if that is None or impossible."""
        self.path = path
        self.read_only_because = ""
        self._head = ""  # the hash of the last entry that this opener knows
        with explained(path), ExitStack() as resources:
            version = migrations.format_version(path)
            try:
                if holder is None:
                    raise Locked("it was opened for reading")
                if not os.access(path, os.W_OK):
                    raise Locked("the file is write-protected")
                resources.callback(WriterLock(path.resolve(), holder).release)
            except Locked as reason:
                self.read_only_because = str(reason)
            if version < len(migrations.STEPS) and not may_be_older:
                self.require_writable()
                migrations.upgrade(path, version)
            self._connection = resources.enter_context(closing(connect(path)))
            self._resources = resources.pop_all()

    @staticmethod
    def create(path: Path, entry: Entry, revision: Revision) -> None:
        """Makes a project with its first entry. It appears whole or not at all."""
        if path.exists():
            raise UserError(f"“{path.name}” already exists. Open it, or choose another name.")
        with explained(path), building(path) as unfinished:
            with closing(connect(unfinished)) as connection:
                migrations.climb(connection, 0)
            with closing(ProjectFile(unfinished, entry.user)) as file:
                file.append(entry, revision)

    def close(self) -> None:
        self._resources.close()

    def require_writable(self) -> None:
        if self.read_only_because:
            raise UserError(
                f"“{self.path.name}” cannot be changed, because {self.read_only_because}."
            )

    def read_state(self, progress: Progress = unwatched) -> ProjectState:
        with self._reading(), distrusting(self.path):
            entries = chain.read_entries(self._connection)
            if not entries or entries[-1].id != len(entries):
                raise Damaged(
                    f"Entries are missing from the audit trail of “{self.path.name}”, so it has "
                    "been changed outside DCRI Desktop. Restore it from a backup."
                )
            trail = Trail().extended(entries)
            state = ProjectState(trail=trail).applied(self._read(EVERYTHING, trail, progress))
            _follow_links(state)
            # The accounts decide who may write, so they are not taken on trust.
            has_sign_in = state.accounts or any(e.action == Action.ACCOUNT for e in entries)
            if has_sign_in and (breaks := chain.find_breaks(self._connection, progress)):
                self.read_only_because = f"it does not match its audit trail. {breaks[0][:-1]}"
        self._head = entries[-1].hash
        return state

    def reread(self, state: ProjectState, parts: Change, trail: Trail) -> ProjectState:
        """`state` with `parts` as they stand under `trail`."""
        with self._reading():
            revision = self._read(parts, trail, unwatched)
        return replace(state.without(parts), trail=trail).applied(revision)

    def _read(self, parts: Change, trail: Trail, progress: Progress) -> Revision:
        records = {}
        for number, table in enumerate(TABLES):
            progress("Opening the project", number / len(TABLES))
            if PARTS[table.part] in parts:
                records[table.part] = [
                    table.from_fields(values)
                    for entry, *values in self._connection.execute(table.everything)
                    if entry not in trail.undone
                ]
        return Revision(**records)  # type: ignore[arg-type]

    def every_version(self, part: str) -> list[tuple[int, Any]]:
        table = next(table for table in TABLES if table.part == part)
        with self._reading():
            rows = self._connection.execute(table.everything)
            return [(entry, table.from_fields(values)) for entry, *values in rows]

    def entries_about(self, key: str) -> set[int]:
        query = " UNION ".join(
            f"SELECT entry FROM {table.name} WHERE key = :key"
            for table in TABLES
            if table.is_per_report
        )
        with self._reading():
            return {entry for (entry,) in self._connection.execute(query, {"key": key})}

    def append(
        self,
        entry: Entry,
        revision: Revision,
        cache: Mapping[str, bytes] | None = None,
        progress: Progress = unwatched,
    ) -> Entry:
        """Writes the rows and their entry in one transaction, and returns the entry sealed."""
        with self._writing():
            head = self._connection.execute("SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1")
            head_id, head_hash = head.fetchone() or (0, "")
            if (entry.id, self._head) != (head_id + 1, head_hash):
                raise UserError(
                    f"“{self.path.name}” has been changed by another program. Open it again."
                )
            self._connection.executemany(
                "INSERT OR IGNORE INTO originals VALUES (?, ?)", revision.originals.items()
            )
            entry = entry._replace(content_hash=self._insert(entry.id, revision, progress))
            entry = entry._replace(hash=chain.entry_hash(entry, head_hash))
            marks = ", ".join("?" * len(entry))
            self._connection.execute(f"INSERT INTO audit VALUES ({marks})", chain.entry_row(entry))
            for name, content in (cache or {}).items():
                self._keep(name, content)
        self._head = entry.hash
        return entry

    def _insert(self, entry_id: int, revision: Revision, progress: Progress) -> str:
        content = chain.ContentHash()
        for table in TABLES:
            records = getattr(revision, table.part)
            marks = ", ?" * len(table.columns.split())
            statement = (
                f"INSERT INTO {table.name} (entry, checksum, {table.columns}) "
                f"VALUES ({entry_id}, ?{marks})"
            )
            for start in range(0, len(records), _ROWS_AT_ONCE):
                progress("Saving", start / len(records))
                rows = [table.to_row(record) for record in records[start : start + _ROWS_AT_ONCE]]
                sealed = [(content.add(table.name, row), *row) for row in rows]
                self._connection.executemany(statement, sealed)
        return str(content)

    def _keep(self, name: str, content: bytes) -> None:
        # As a query's value, tens of megabytes would be copied while every other thread waits.
        statement = "REPLACE INTO cache VALUES (?, zeroblob(?))"
        row = self._connection.execute(statement, (name, len(content))).lastrowid
        with self._connection.blobopen("cache", "content", cast(int, row)) as blob:
            blob.write(content)

    def cached(self, name: str) -> bytes | None:
        return self._content("cache", "name", name)

    def original(self, sha256: str) -> bytes | None:
        return self._content("originals", "sha256", sha256)

    def _content(self, table: str, column: str, key: str) -> bytes | None:
        query = f"SELECT rowid FROM {table} WHERE {column} = ? AND typeof(content) = 'blob'"
        with self._reading():
            for (row,) in self._connection.execute(query, (key,)).fetchall():
                with self._connection.blobopen(table, "content", row, readonly=True) as blob:
                    return blob.read()
        return None

    def vectors(self) -> dict[bytes, bytes]:
        with self._reading():
            return dict(self._connection.execute("SELECT key, vector FROM vectors"))

    def keep_vectors(self, vectors: Mapping[bytes, bytes], progress: Progress) -> None:
        """With no audit entry: they follow from the texts, and can be worked out again."""
        with self._writing():
            rows = watched(list(vectors.items()), progress, "")
            self._connection.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)

    def find_breaks(self, progress: Progress = unwatched) -> list[str]:
        with self._reading(), distrusting(self.path):
            damage = self._connection.execute("PRAGMA integrity_check").fetchall()
            if damage != [("ok",)]:
                return [f"The file is damaged: {finding}" for (finding,) in damage]
            return chain.find_breaks(self._connection, progress)

    def read_entries(self) -> list[Entry]:
        with self._reading():
            return chain.read_entries(self._connection)

    def copy_to(self, target: Path, progress: Progress = unwatched) -> None:
        with explained(self.path):
            copy_database(self._connection, target, progress)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        # One transaction, so that a reader never sees half of the writer's change.
        with explained(self.path), transaction(self._connection, "DEFERRED"):
            yield

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self.require_writable()
        if not self.path.exists():
            raise UserError(
                f"“{self.path.name}” is no longer in its folder, so this change was not stored. "
                "Reconnect the drive or put the folder back, and try again. Or use File › Save a "
                "copy, and go on in the copy."
            )
        with explained(self.path), transaction(self._connection):
            yield


def _follow_links(state: ProjectState) -> None:
    """Raises for a record that points at nothing, which would otherwise fail in some pane."""
    labels = (*state.labels.values(), *state.test_labels.values())
    keys = {*state.labels, *state.test_labels, *state.deferrals, *state.blind_sample}
    class_ids = {class_id for label in labels for class_id in label.class_ids or ()}
    class_ids |= {reference.class_id for reference in state.references}
    for entry in state.trail.entries:
        datetime.fromisoformat(entry.at)
    if not (
        keys <= state.reports.row_of.keys()
        and class_ids <= state.class_names.keys()
        and all(0 < label.given_in < state.trail.next_id for label in labels)
        and all(isinstance(report.text, str) for report in state.reports)
    ):
        raise LookupError
