"""The reports to train on: each wording once, in an order that depends on the wording alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dcri_desktop.text.arrays import Ints
from dcri_desktop.text.counts import TermCounts

LARGEST = 10_000  # more reports add time, and next to no accuracy
NOT_IN_IT = -1


@dataclass(frozen=True)
class Sample:
    rows: Ints  # one report for each wording
    place_of: Ints  # for every report, its wording's place in `rows`, or NOT_IN_IT
    seeds: NDArray[np.uint64]  # a hash of each wording


def draw(reports: TermCounts, rows: Ints) -> Sample:
    """Of `rows`, only the first with each wording, or copies would confirm each other's label."""
    seeds = scrambled((reports.matrix @ reports.term_hashes.astype(np.float64)).view(np.uint64))
    candidates = rows[reports.has_words[rows]]
    _, firsts, places = np.unique(seeds[candidates], return_index=True, return_inverse=True)
    place_of = np.full(len(seeds), NOT_IN_IT)
    place_of[candidates] = np.where(places < LARGEST, places, NOT_IN_IT)
    chosen = candidates[firsts[:LARGEST]]
    return Sample(chosen, place_of, seeds[chosen])


def scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64's finaliser: nearby numbers give unrelated ones."""
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        numbers = (numbers ^ (numbers >> np.uint64(shift))) * np.uint64(factor)
    return numbers ^ (numbers >> np.uint64(31))
