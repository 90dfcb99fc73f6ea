"""The tiny site with sign-in on, and with a released model."""

from PySide6.QtWidgets import QLineEdit

from dcri_desktop.domain.people import Role
from dcri_desktop.services.labelling.blind_check import answer_blind, draw_sample
from dcri_desktop.services.model.classification import Classifier
from dcri_desktop.services.people import accounts
from dcri_desktop.services.people.sign_in import change_password, sign_in, sign_out
from dcri_desktop.services.records import releases
from dcri_desktop.services.records.released_model import in_force
from support.site import TRUTH, class_id

PASSWORD = "three plain words"
EASY = releases.Criteria(fewest_checked=3, least_right=5, most_undecided=100)


def staff(project):
    """An account named after each role, and "lead", who has three and is left signed in."""
    accounts.turn_on_sign_in(project, "lead", "Quality Lead", PASSWORD)
    for role in Role:
        accounts.add_account(project, role, f"Site {role}", [role], "a first password")
    for role in Role:
        become(project, role, "a first password")
        change_password(project, "a first password", PASSWORD)
    return become(project, "lead")


def become(project, user, password=PASSWORD):
    sign_out(project)
    sign_in(project, user, password)
    return project


def as_text(paperwork, progress):
    """Stands in for the PDF, which takes Qt."""
    return paperwork.packed()


def check_blind(project, size=3, truth=TRUTH):
    draw_sample(project, size, seed=1)
    for key in project.state.blind_sample:
        answer_blind(project, key, [class_id(project, truth[key])])


def candidate_of(project):
    classifier = Classifier()
    draft, answers = classifier.classify(project.state), in_force(project, None)
    return releases.candidate(project.state, draft, answers, classifier)


def release(project, size=3, truth=TRUTH):
    releases.set_criteria(project, EASY)
    check_blind(project, size, truth)
    releases.release(project, candidate_of(project), PASSWORD, as_text)
    return project


def fill_in(user, *texts):
    fields = [f for f in (user.dialog or user.window).findChildren(QLineEdit) if f.isVisible()]
    for field, text in zip(fields, texts, strict=False):
        field.setText(text)


def sign_in_as(user, name, password=PASSWORD):
    fill_in(user, name, password)
    user.click("Sign in")
