"""What describes a class, and which reports it may have."""

from collections.abc import Sequence

import numpy as np

from dcri_desktop.domain.records import ReportClass
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.text.arrays import Flags


def reference_texts(state: ProjectState, class_id: str) -> list[str]:
    """For each of `state.references_of(class_id)`, the text that a model may learn from."""
    return [reference.text for reference in state.references_of(class_id)]


def allowed_classes(state: ProjectState, classes: Sequence[ReportClass]) -> Flags | None:
    """(reports, classes), or None if no class is limited. A report left with none may have any."""
    if not any(report_class.limit_column for report_class in classes):
        return None
    allowed = np.ones((len(state.reports), len(classes)), bool)
    for place, report_class in enumerate(classes):
        if column := report_class.limit_column:
            values = {value.casefold() for value in report_class.limit_values}
            allowed[:, place] = [
                r.fields.get(column, "").casefold() in values for r in state.reports
            ]
    allowed[~allowed.any(axis=1)] = True
    return allowed
