"""Wraps a frozen folder as an MSI for every user of a computer, and as a setup for one user."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template
from xml.sax.saxutils import quoteattr

from product import NAME, PACKAGING, PROJECT_KIND, PUBLISHER, files_in, release_file

TARGET = "windows-x64"
_SOURCES = PACKAGING / "windows"
_WINDOW = f"{NAME}.exe"
# How Windows knows every version as one product: never change it.
_UPGRADE_CODE = "6B0E3F52-9C47-4D1A-8E63-2F7A5D90C1B4"


def make_installers(folder: Path, icon: Path, out: Path, version: str) -> list[Path]:
    facts = {"NAME": NAME, "PUBLISHER": PUBLISHER, "VERSION": version, "KIND": PROJECT_KIND}
    msi = release_file(out, TARGET, ".msi", version)
    setup = release_file(out, TARGET, "-setup.exe", version)
    _make_msi(folder, icon, facts, msi)
    paths = {"FOLDER": str(folder), "ICON": str(icon), "OUT": str(setup)}
    definitions = [f"-D{name}={value}" for name, value in (facts | paths).items()]
    # NSIS for Windows comes with 32-bit installers only; those run on every Windows.
    target = [] if sys.platform == "win32" else ["-XTarget amd64-unicode"]
    _run("makensis", "-V2", "-WX", *target, *definitions, _SOURCES / "setup.nsi")
    return [msi, setup]


def _make_msi(folder: Path, icon: Path, facts: dict[str, str], msi: Path) -> None:
    """One source in the WiX 3 language serves WiX and wixl, which takes only relative paths."""
    source = folder.parent / "package.wxs"
    others = [path for path in files_in(folder) if path != folder / _WINDOW]
    source.write_text(
        Template((_SOURCES / "package.wxs").read_text("utf-8")).substitute(
            {name: quoteattr(value)[1:-1] for name, value in facts.items()},
            UPGRADE_CODE=_UPGRADE_CODE,
            ICON=os.path.relpath(icon, source.parent),
            FILES="\n".join(_elements(folder, folder)),
            REFERENCES="\n".join(f'<ComponentRef Id="c{_id(p, folder)}"/>' for p in others),
        ),
        "utf-8",
    )
    if sys.platform == "win32":
        compiled = source.with_suffix(".wixobj")
        _run("candle", "-nologo", "-arch", "x64", "-out", compiled, source)
        _run("light", "-nologo", "-spdb", "-b", source.parent, "-out", msi, compiled)
    else:
        _run("wixl", "--arch", "x64", "--output", msi, source.name, inside=source.parent)


def _elements(directory: Path, top: Path) -> Iterator[str]:
    for path in sorted(directory.iterdir()):
        key, name = _id(path, top), quoteattr(path.name)
        if path.is_dir():
            yield f'<Directory Id="d{key}" Name={name}>'
            yield from _elements(path, top)
            yield "</Directory>"
        elif path != top / _WINDOW:  # which has the shortcut, and so is written out in the source
            source = quoteattr(str(path.relative_to(top.parent)))
            file = f'<File Id="f{key}" Name={name} Source={source} KeyPath="yes"/>'
            yield f'<Component Id="c{key}" Guid="*" Win64="yes">{file}</Component>'


def _id(path: Path, top: Path) -> str:
    return hashlib.sha256(path.relative_to(top).as_posix().encode()).hexdigest()[:24]


def _run(tool: str, *arguments: str | Path, inside: Path | None = None) -> None:
    if (program := shutil.which(tool)) is None:
        raise SystemExit(f"{tool} is not on the PATH. docs/building.md lists what a build needs.")
    subprocess.run([program, *arguments], check=True, cwd=inside)
