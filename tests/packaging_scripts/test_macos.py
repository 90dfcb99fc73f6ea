"""What can be checked without a Mac. Apple's tools are replaced by a record of their calls."""

import json
import plistlib

import pytest
from PySide6.QtGui import QImage

import icons
import macos
from dcri_desktop.services.installation import SUFFIX


def test_the_app_declares_the_type_that_it_opens():
    info = plistlib.loads(plistlib.dumps(macos.INFO))
    (opened,), (declared,) = info["CFBundleDocumentTypes"], info["UTExportedTypeDeclarations"]
    assert opened["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == [SUFFIX[1:]]


def test_the_icon_files_can_be_read(qapp, tmp_path):
    for path in (icons.write_icns(tmp_path / "a.icns"), icons.write_ico(tmp_path / "a.ico")):
        picture = QImage(path)
        assert picture.pixelColor(picture.rect().center()).alpha() == 255


@pytest.fixture
def tools_called(monkeypatch, tmp_path):
    def tools_called(status="Accepted", **credentials):
        calls = []

        def run(*command):
            calls.append(command[1] if command[0] == "xcrun" else command[0])
            return json.dumps({"status": status})

        monkeypatch.setattr(macos, "_run", run)
        for name in ("DCRI_SIGNING_IDENTITY", "DCRI_NOTARY_PROFILE"):
            monkeypatch.setenv(name, credentials.get(name, ""))
        macos.make_disk_image(tmp_path / "a.app", tmp_path / "a.dmg")
        return calls

    return tools_called


def test_signing_and_notarising_follow_the_credentials(tools_called):
    assert tools_called() == ["ditto", "hdiutil"]
    given = {"DCRI_SIGNING_IDENTITY": "id", "DCRI_NOTARY_PROFILE": "profile"}
    assert tools_called(**given)[2:] == ["codesign", "notarytool", "stapler"]
    with pytest.raises(SystemExit, match="did not notarise"):
        tools_called("Invalid", **given)
