"""A project's settings, and the choices they allow."""

from dataclasses import dataclass

METHODS = {"paper": "The paper's method"}
LANGUAGES = ("english", "german", "french", "spanish", "italian")


@dataclass(frozen=True)
class Settings:
    """Every field is written into a new project, so a later default never changes an old one."""

    method: str = "paper"
    language: str = "english"
    several_labels: bool = False  # a report can be in more than one class
    undecided_below: float = 0.5
    is_example: bool = False
