"""Keeps slow work between the fits of one project."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

_Kept = TypeVar("_Kept")


class Memory:
    def __init__(self) -> None:
        self._kept: dict[str, dict[bytes, Any]] = {}

    def recall(self, kind: str, inputs: list[Any], work: Callable[[], _Kept]) -> _Kept:
        """The result of `work`, which must depend on the arrays in `inputs` alone."""
        digest = hashlib.sha256()
        for array in inputs:
            digest.update(np.ascontiguousarray(array).data)
        kept = self._kept.get(kind, {})
        value: _Kept = kept[digest.digest()] if digest.digest() in kept else work()
        # Two of a kind: the project's, and that of a change being previewed.
        others = [item for item in kept.items() if item[0] != digest.digest()]
        self._kept[kind] = dict([*others[-1:], (digest.digest(), value)])
        return value
