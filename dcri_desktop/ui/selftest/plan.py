"""The checks that need a window. Qt loads as they run, so a damaged Qt is a finding too."""

from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from dcri_desktop.domain.actor import Actor
from dcri_desktop.services.selftest.checks import Check
from dcri_desktop.ui.navigation import Place

if TYPE_CHECKING:
    from dcri_desktop.ui.selftest.tour import Tour


def window_checks(scratch: Path, actor: Actor, cleanup: ExitStack) -> list[Check]:
    @cache
    def tour() -> "Tour":
        from dcri_desktop.ui.selftest.tour import Tour

        return cleanup.enter_context(closing(Tour(scratch, actor)))

    def visit(place: Place) -> str:
        return tour().visit(place)

    return [
        Check("Window", lambda: tour().open_example()),
        *(Check(f"Pane {place}", partial(visit, place)) for place in Place),
        Check("Writes PDF", lambda: tour().write_pdf()),
    ]
