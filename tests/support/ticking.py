from PySide6.QtCore import Qt


def tick(user, ticks, text):
    """Ticks the first item of a list that starts with the text."""
    ticks.findItems(text, Qt.MatchFlag.MatchStartsWith)[0].setCheckState(Qt.CheckState.Checked)
    user.settle()
