"""`dcri package` and `dcri backup`."""

from pathlib import Path

import click

from dcri_desktop.cli.common import PATH, say
from dcri_desktop.cli.inputs import say_outcome
from dcri_desktop.cli.signing_in import opened, user_option


@click.command()
@click.argument("path", metavar="PROJECT", type=PATH)
@click.option("--out", type=PATH, required=True, help="The .zip file to write.")
@user_option
def package(path: Path, out: Path, user: str | None) -> None:
    """Export everything that an auditor needs."""
    from dcri_desktop.services.model.drafts import load_draft
    from dcri_desktop.services.records.auditors_package import export_package

    with opened(path, user) as project:
        say_outcome(export_package(project, load_draft(project), out))


@click.command()
@click.argument("project", type=PATH)
def backup(project: Path) -> None:
    """Make a checked backup beside a project."""
    from dcri_desktop.domain.actor import Actor
    from dcri_desktop.services.projects.backups import back_up

    say(f"Backed up to “{back_up(project, Actor.of_this_computer().clock()).path}”.")
