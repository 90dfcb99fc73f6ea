"""Edits a project file as another program would."""

import sqlite3
from contextlib import closing


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def tamper(path, script):
    with closing(sqlite3.connect(path)) as connection:
        triggers = connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        drops = "".join(f"DROP TRIGGER {name};" for (name,) in triggers.fetchall())
        connection.executescript(drops + script)
