"""Asks how many reports to draw for a blind check."""

from collections.abc import Callable

from PySide6.QtWidgets import QSpinBox, QWidget

from dcri_desktop.services.labelling.blind_check import USUAL_SIZE, draw_sample, most_to_draw
from dcri_desktop.services.model.accuracy import Share
from dcri_desktop.services.records.releases import criteria_of
from dcri_desktop.ui.dialogs.messages import Dialog, tell
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.widgets.basics import label
from dcri_desktop.ui.widgets.layouts import STRETCH, row


def ask_to_draw(
    parent: QWidget, session: Session, ended: Callable[[bool], None] | None = None
) -> None:
    state = session.state
    if not (most := most_to_draw(state)):
        tell(parent, "There are too few unconfirmed reports left to draw from.")
        return
    dialog = Dialog(parent, "Blind check", "Draw the sample")
    size, margin = QSpinBox(minimum=1, maximum=most), label(look="muted", wrap=True)
    size.setAccessibleName("Reports to draw")

    def show_margin(more: int) -> None:
        total = len(state.blind_sample) + more
        low, high = Share(round(0.9 * total), total).interval
        margin.setText(
            f"If 90% turn out right, {total:,} checks put the truth between {low:.0%} and "
            f"{high:.0%}."
        )

    def draw() -> None:
        wanted = size.value()
        session.do(lambda project, _: draw_sample(project, wanted), ended)

    criteria = criteria_of(state)
    needed = criteria.fewest_checked - len(state.blind_sample) if criteria else 0
    size.setValue(needed if needed > 0 else min(USUAL_SIZE, len(state.reports) // 5))
    size.valueChanged.connect(show_margin)
    show_margin(size.value())
    text = (
        "They are drawn at random from the reports that nobody has confirmed. The model stops "
        "learning from them."
    )
    if not criteria and not state.blind_answers:
        text += (
            "\n\nIf this check is to test a release, first set the acceptance criteria under "
            "Releases. They cannot be set once it has answers."
        )
    dialog.lay_out(label(text, wrap=True), row(label("Reports to draw"), size, STRETCH), margin)
    dialog.setMinimumWidth(460)
    dialog.accepted.connect(draw)
    dialog.open()
    size.selectAll()
