"""Works out which labels a command changes, with the old and new value for the trail."""

from collections.abc import Mapping

from dcri_desktop.domain.records import Label, Origin
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.wording import counted, listed

Wanted = Mapping[str, tuple[str, ...] | None]
"""For each report's key: its class ids, none for "None of these", or None for no label."""


def without_overruling(current: Mapping[str, Label], imported: Wanted) -> tuple[Wanted, list[str]]:
    """A file may replace imported labels, but not those given here. Says where it tried."""
    given_here = {
        key: current[key]
        for key in imported
        if key in current and current[key].origin != Origin.IMPORT
    }
    disputed = [
        key
        for key, label in given_here.items()
        if {*(label.class_ids or ())} != {*(imported[key] or ())}
    ]
    remark = (
        f"Kept {counted(len(disputed), 'label')} given here, where the file differs: "
        f"{listed(disputed)}."
    )
    return {k: v for k, v in imported.items() if k not in given_here}, [remark] * bool(disputed)


def differences(
    state: ProjectState, current: Mapping[str, Label], wanted: Wanted, origin: Origin
) -> tuple[list[Label], list[str]]:
    """The labels that would change, and a line about each. `state` must know all their classes."""
    labels, details = [], []
    for key, class_ids in wanted.items():
        old = current[key].class_ids if key in current else None
        if (old and set(old)) != (class_ids and set(class_ids)):
            labels.append(Label(key, class_ids, origin, state.trail.next_id))
            details.append(f"{key}: {state.label_text(old)} → {state.label_text(class_ids)}")
    return labels, details
