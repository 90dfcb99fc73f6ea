import pytest

from dcri_desktop.domain.errors import UserError
from dcri_desktop.readers.folders import find_references


def test_files_and_subfolders_become_classes(tmp_path, write):
    dotted = write("", "comp.os.ms-windows.misc.txt")
    seals = [write("", name) for name in ("Seals/a.xyz", "Seals/old/b.txt", "seals.pdf")]
    versioned = write("", "v1.2/c.txt")
    for ignored in (".git/x", "~$seals.docx", "Thumbs.db", "Seals/desktop.ini", "Seals/.DS_Store"):
        write("", ignored)
    (tmp_path / "Empty").mkdir()
    assert find_references(tmp_path) == {
        "Empty": [],
        "Seals": seals,
        "comp.os.ms-windows.misc": [dotted],
        "v1.2": [versioned],
    }


def test_folder_must_be_one(tmp_path, write):
    with pytest.raises(UserError, match="not found"):
        find_references(tmp_path / "gone")
    with pytest.raises(UserError, match="not a folder"):
        find_references(write("", "a.txt"))
