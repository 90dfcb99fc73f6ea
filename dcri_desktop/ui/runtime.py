"""Sets Python up for a window with busy workers: who runs when, and when memory is freed."""

import ctypes
import gc
import platform
import sys
import time

from PySide6.QtCore import QObject, QTimer

_TICK = 0.2  # seconds
_FULL_COLLECTION_EVERY = 60
_IDLE_SHARE = 0.1  # of one core
# For glibc's `mallopt`. By default it keeps what each thread frees, which doubles the memory used.
_MALLOC_OPTIONS = {
    -8: 1,  # M_ARENA_MAX: the threads share one heap
    -3: 8 << 20,  # M_MMAP_THRESHOLD: larger blocks go straight back to the system
    -1: 64 << 20,  # M_TRIM_THRESHOLD
}


def tune_runtime(app: QObject) -> None:
    # Painting calls into Python hundreds of times, and each call waits this long for a busy worker.
    sys.setswitchinterval(0.0005)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
    _GarbageCollector(app)


class _GarbageCollector(QObject):
    """Collects on the window's thread, since in a worker that could destroy Qt objects there."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._busy_so_far, self._last_full = time.process_time(), time.monotonic()
        gc.disable()
        timer = QTimer(self, interval=round(1000 * _TICK))
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        """New objects a few at a time. All of them only in a quiet moment, as that takes long."""
        busy, self._busy_so_far = time.process_time() - self._busy_so_far, time.process_time()
        new, _, partial_collections = gc.get_count()
        is_due = partial_collections and time.monotonic() > self._last_full + _FULL_COLLECTION_EVERY
        if is_due and busy < _IDLE_SHARE * _TICK:
            self._last_full = time.monotonic()
            gc.collect()
        elif new > gc.get_threshold()[0]:
            gc.collect(1)
