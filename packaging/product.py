"""What every installer calls the program."""

import re
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
CHECKOUT = PACKAGING.parent

NAME = "DCRI Desktop"
COMMAND = "dcri"
PUBLISHER = "The DCRI Desktop project"
PROJECT_SUFFIX = ".dcri"
PROJECT_KIND = "DCRI Desktop project"
# Read, not imported, so that installers can be wrapped by a Python without the program.
VERSION: str = re.findall(
    r'__version__ = "(.+)"', (CHECKOUT / "dcri_desktop" / "__init__.py").read_text("utf-8")
)[0]


def release_file(folder: Path, target: str, ending: str, version: str = VERSION) -> Path:
    """`target` is a system and a processor, such as windows-x64."""
    return folder / f"DCRI-Desktop-{version}-{target}{ending}"


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
