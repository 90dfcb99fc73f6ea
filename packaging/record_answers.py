"""Rewrites the self-test's known answers, after a change that is meant to move labels."""

from pathlib import Path
from tempfile import TemporaryDirectory

from dcri_desktop.services import sentence_model
from dcri_desktop.services.project import Actor
from dcri_desktop.services.selftest.methods import ANSWERS, record_answers

if __name__ == "__main__":
    sentence_model.fetch()
    with TemporaryDirectory() as scratch:
        record_answers(Path(scratch), Actor.of_this_computer())
    print(f"Wrote {ANSWERS}")
