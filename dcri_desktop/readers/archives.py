"""Opening the ZIP archives that Office and OpenDocument files are."""

import io
import zipfile

from dcri_desktop.domain.errors import UserError
from dcri_desktop.readers import limits


def open_archive(name: str, content: bytes, max_unpacked_bytes: int) -> zipfile.ZipFile:
    """Judge by the declared sizes: `zipfile` never unpacks more than those."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(member.file_size for member in archive.infolist())
    plausible = max(limits.ANY_RATIO_BELOW_BYTES, limits.MAX_PACKING_RATIO * len(content))
    limit = min(max_unpacked_bytes, plausible)
    if unpacked > limit:
        raise UserError(
            f"{name} unpacks to {unpacked // limits.MEGABYTE:,} MB, over the limit of "
            f"{limit // limits.MEGABYTE:,} MB for a file of its size. "
            "Copy the part that you need into a new file."
        )
    return archive
