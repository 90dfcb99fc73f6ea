"""The parts of a Windows freeze that only Windows Python can do."""

import re
from pathlib import Path

import pefile
from PyInstaller.utils.win32 import versioninfo

from product import NAME, PUBLISHER, VERSION, files_in

_PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comctl32|comdlg32|crypt32|d2d1|d3d9"
    r"|d3d11|d3d12|dbghelp|dwmapi|dwrite|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|msvcrt"
    r"|netapi32|ntdll|ole32|oleaut32|rpcrt4|setupapi|shell32|shlwapi|uiautomationcore|user32"
    r"|userenv|uxtheme|version|winmm|ws2_32|wtsapi32)\.dll"
)
_US_ENGLISH, _UNICODE = 0x409, 1200


def version_information(program: str) -> object:
    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {
        "CompanyName": PUBLISHER,
        "FileDescription": NAME,
        "FileVersion": VERSION,
        "OriginalFilename": f"{program}.exe",
        "ProductName": NAME,
        "ProductVersion": VERSION,
    }
    table = versioninfo.StringTable(
        f"{_US_ENGLISH:04X}{_UNICODE:04X}", [versioninfo.StringStruct(*t) for t in texts.items()]
    )
    return versioninfo.VSVersionInfo(
        ffi=versioninfo.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            versioninfo.StringFileInfo([table]),
            versioninfo.VarFileInfo(
                [versioninfo.VarStruct("Translation", [_US_ENGLISH, _UNICODE])]
            ),
        ],
    )


def refuse_missing_dlls(folder: Path) -> None:
    """The build computer has DLLs that a user's may lack, so running there proves too little."""
    programs = [
        path for path in files_in(folder) if path.suffix.lower() in (".dll", ".exe", ".pyd")
    ]
    bundled = {path.name.lower() for path in programs}
    faults = [f"{name} is Windows' own" for name in bundled if _PART_OF_WINDOWS.fullmatch(name)]
    for path in programs:
        with pefile.PE(path, fast_load=True) as program:
            imports = pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]
            program.parse_data_directories([imports], import_dllnames_only=True)
            for entry in getattr(program, "DIRECTORY_ENTRY_IMPORT", ()):
                name = entry.dll.decode().lower()
                if name not in bundled and not _PART_OF_WINDOWS.fullmatch(name):
                    faults.append(f"{path.name} needs {name}, which is not bundled")
    if faults:
        raise SystemExit("\n".join(faults))
