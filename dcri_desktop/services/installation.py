"""How this copy of the program was installed, and where its parts are."""

import hashlib
import sys
from pathlib import Path

from dcri_desktop.domain.resources import RESOURCES

IS_FROZEN = bool(getattr(sys, "frozen", False))  # built for an installer, with its own Python
GUIDE = RESOURCES.parent / "docs"

# Only frozen builds have these three.
NOTICES = RESOURCES / "third-party-notices.txt"
COMPONENTS = RESOURCES / "components.cdx.json"
MANIFEST = RESOURCES / "installed-files.json"


def program_folder() -> Path:
    """The folder that a frozen build installs; on macOS, the app's `Contents`."""
    beside = Path(sys.executable).resolve().parent
    return beside.parent if beside.name == "MacOS" else beside


def dcri_command() -> list[str]:
    """What starts the command line of this same copy."""
    if IS_FROZEN:
        return [str(Path(sys.executable).with_stem("dcri"))]
    return [sys.executable, "-m", "dcri_desktop"]


def sha256_of(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
