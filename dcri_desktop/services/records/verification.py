"""Checking that a project is as its audit trail says."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from dcri_desktop.domain.errors import Damaged
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.trail import Action
from dcri_desktop.services.people.signatures import holds
from dcri_desktop.services.projects.backups import backups_of
from dcri_desktop.store.project_file import ProjectFile


def verify(path: Path, progress: Progress = unwatched) -> list[str]:
    """What is wrong with the file, in plain words. It is only read, so it may be in use."""
    backups = backups_of(path)  # first, or a writer's new one could be ahead of what is read here
    try:
        with closing(ProjectFile(path, holder=None)) as file:
            if breaks := file.find_breaks(progress):
                return breaks
            state = file.read_state(progress)
    except Damaged as error:
        return [str(error)]
    entries = state.trail.entries
    breaks = [
        f"The signature of {signature.name} in entry {signature.entry} does not match what was "
        "signed, or the trail before it has been rewritten."
        for signature in state.signatures
        if not holds(state, signature)
    ]
    # A chain that has lost its end is still whole, so only a copy can tell.
    restored = [datetime.fromisoformat(e.at) for e in entries if e.action == Action.RESTORE]
    own = [b for b in backups if entries[0].hash.startswith(b.origin)]
    furthest = max((b.entry for b in own if all(b.at > at for at in restored)), default=0)
    if furthest > len(entries):
        breaks.append(
            f"The trail ends at entry {len(entries)}, but a backup goes on to entry {furthest}. "
            "Entries have been removed, or an older copy has been put back."
        )
    return breaks
