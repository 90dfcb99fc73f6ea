def test_an_answer_that_cannot_be_saved_comes_back(user, site):
    user.window.open_project(site.path)  # while `site` still has it
    user.settle()
    key = user.go("Review").worklist.current
    user.press("1")
    assert "has it open" in user.message()
    assert (user.pane.worklist.current, dict(user.state.labels)) == (key, {})
