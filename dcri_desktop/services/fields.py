"""The values in the reports' other columns, for filters and limits."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from dcri_desktop.domain.state import Reports
from dcri_desktop.text.arrays import Flags

_JOINER = "; "  # between the values of merged child rows


def having(reports: Reports, column: str, values: Iterable[str]) -> Flags:
    """Which reports have one of the values there, in any letter case."""
    wanted = {value.casefold() for value in values}
    cells = [report.fields.get(column, "") for report in reports]
    fitting = {cell for cell in set(cells) if wanted.intersection(cell.casefold().split(_JOINER))}
    return np.fromiter(map(fitting.__contains__, cells), bool, len(cells))


def value_counts(reports: Reports, column: str) -> list[tuple[str, int]]:
    """Each value with its number of reports, the most frequent first."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for cell, number in Counter(r.fields.get(column, "") for r in reports).most_common():
        for value in {spellings.setdefault(v.casefold(), v) for v in cell.split(_JOINER)}:
            counts[value] += number
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
