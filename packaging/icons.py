"""Makes the Windows and macOS icon files from the one drawing."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgRenderer

from product import CHECKOUT

_WINDOWS_SIZES = (16, 24, 32, 48, 64, 256)
_MACOS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def _png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(CHECKOUT / "resources" / "icons" / "app.svg")).render(painter)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def write_ico(path: Path) -> Path:
    pictures = [_png(size) for size in _WINDOWS_SIZES]
    index, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for size, picture in zip(_WINDOWS_SIZES, pictures, strict=True):
        index += struct.pack("<2B2x2H2I", size % 256, size % 256, 1, 32, len(picture), offset)
        offset += len(picture)
    path.write_bytes(index + b"".join(pictures))
    return path


def write_icns(path: Path) -> Path:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(content)) + content

    pictures = b"".join(chunk(kind, _png(size)) for kind, size in _MACOS_SIZES.items())
    path.write_bytes(chunk(b"icns", pictures))
    return path
