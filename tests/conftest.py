import os
from pathlib import Path

import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and third-party files, which is not part of the project."""
    folder = ROOT / os.environ.get("DCRI_DATA", "../shared")
    if not (folder / "data").is_dir():
        pytest.skip(f"no evaluation data at {folder}: set DCRI_DATA")
    return folder
