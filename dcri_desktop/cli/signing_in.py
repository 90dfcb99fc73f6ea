"""Opening a project that may have sign-in. A password is asked for, and is never an argument."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dcri_desktop.domain.errors import UserError

if TYPE_CHECKING:
    from dcri_desktop.services.projects.project import Project

user_option = click.option(
    "--user", help="Your account, if sign-in is on. The password is read from standard input."
)


@contextmanager
def opened(path: Path, user: str | None, reason: str = "") -> Iterator["Project"]:
    from dcri_desktop.domain.actor import Actor
    from dcri_desktop.services.people.sign_in import sign_in
    from dcri_desktop.services.projects.project import Project

    with closing(Project.open(path, Actor.of_this_computer())) as project:
        if project.state.accounts:
            if not user:
                raise UserError(f"“{path.name}” has sign-in turned on. Give --user.")
            sign_in(project, user, _password(user))
        with project.because(reason):
            yield project


def _password(user: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(f"Password of {user}", hide_input=True, err=True))
    if line := sys.stdin.readline().rstrip("\r\n"):
        return line
    raise UserError("There is no password on standard input.")
