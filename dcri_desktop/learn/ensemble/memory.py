"""Keeps slow work between the fits of one project."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

_Kept = TypeVar("_Kept")


def fingerprint(*arrays: Any) -> bytes:
    """Takes arrays, and earlier fingerprints."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array if isinstance(array, bytes) else np.ascontiguousarray(array).data)
    return digest.digest()


class Memory:
    def __init__(self) -> None:
        self._kept: dict[str, dict[bytes, Any]] = {}

    def recall(self, kind: str, inputs: bytes, work: Callable[[], _Kept]) -> _Kept:
        """The result of `work`, which must depend only on what `inputs` is the fingerprint of."""
        kept = self._kept.get(kind, {})
        value: _Kept = kept[inputs] if inputs in kept else work()
        # Two of a kind: the project's, and that of a change being previewed.
        others = [item for item in kept.items() if item[0] != inputs]
        self._kept[kind] = dict([*others[-1:], (inputs, value)])
        return value
