from dcri_desktop.domain.changes import Change
from support.site import example


def test_words_come_first_and_the_change_to_full_is_announced_and_recorded(
    user, project, with_model
):
    example(project)
    project.close()
    user.window.open_project(project.path)
    user.wait(lambda: user.window.workspace)
    methods = []
    user.session.changed.connect(
        lambda flags: (
            flags & Change.SUGGESTIONS
            and (draft := user.session.results.draft)
            and methods.append(draft.method)
        )
    )
    user.settle()
    assert (methods[0], methods[-1]) == ("words", "full")
    assert "The suggestions now come from: Words and meaning" in user.words()
    assert [e.details.split("\n")[0] for e in user.state.trail.entries[-2:]] == [
        "Method: words",
        "Method: full",
    ]


def test_encoding_resumes_after_a_restart(user, project, with_model):
    texts = example(project) and [report.text for report in project.state.reports]
    project.close()
    user.window.open_project(project.path)
    user.wait(
        lambda: user.window.workspace and len(user.session.classifier.vectors.missing(texts)) < 280
    )
    user.window.close_project()
    user.window.open_project(project.path)
    user.wait(lambda: user.window.workspace)
    assert len(user.session.classifier.vectors.missing(texts)) < 280
    user.settle()
    assert user.session.results.draft.method == "full"


def test_the_model_is_offered_once_and_can_come_from_a_folder(at_site, picks, model_folder):
    assert "Words only" in at_site.words()
    at_site.click("No, thanks")
    assert "sentence model" not in at_site.words()
    at_site.menu("Project settings")
    picks.append([model_folder])
    at_site.click("Take from a folder")
    assert at_site.session.results.draft.method == "full"
