"""Whether the reports, the references and the project's setting are in one language."""

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.wording import listed
from dcri_desktop.learn.lesson import Lesson
from dcri_desktop.text.languages import language_of

_REPORTS_READ, _CHARACTERS_OF_EACH = 40, 250
_LEAST_SHARED = 0.05  # of the reports' words or the references'; names and loan words reach less


def check_languages(state: ProjectState, lesson: Lesson) -> list[str]:
    """Returns notices. Refuses where there would be nothing but chance to label by."""
    rows = lesson.in_order(~lesson.is_held_out)
    sample = rows[:: len(rows) // _REPORTS_READ + 1].tolist()
    theirs = language_of(" ".join(state.reports[row].text[:_CHARACTERS_OF_EACH] for row in sample))
    foreign = [r for r in state.references if theirs and language_of(r.text) not in ("", theirs)]
    if not (lesson.is_answered.any() or lesson.teaching.sides):
        if foreign and len(foreign) == len(state.references):
            raise UserError(
                f"The reports are in {theirs.title()}, but the references are in "
                f"{language_of(foreign[0].text).title()}. Add references in {theirs.title()}."
            )
        _require_shared_words(lesson)
    notices = []
    if foreign:
        notices.append(
            f"Reports in {theirs.title()} cannot be matched with references in another language: "
            f"{listed([reference.name for reference in foreign], 3)}."
        )
    if theirs not in ("", state.settings.language):
        notices.append(
            f"The reports are in {theirs.title()}. Choose that language in the project's settings."
        )
    return notices


def _require_shared_words(lesson: Lesson) -> None:
    for side, other in [(lesson.passages, lesson.reports), (lesson.reports, lesson.passages)]:
        if side.in_terms(other.terms).nnz > _LEAST_SHARED * side.matrix.nnz:
            return
    raise UserError(
        "The reports and the references have almost no words in common. Check that they are in "
        "the same language, and that the right text columns were imported."
    )
