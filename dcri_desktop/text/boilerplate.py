"""Finds the sections of SOPs that come from the site's template and say nothing about a class."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from dcri_desktop.text.sections import sections, with_subsections

_RUN = 4  # words in a row that are compared
_FEWEST_RUNS = 5  # a shorter section can be the same by chance
_SAME = 0.85  # the share of a section's runs that must be common
_MOST_CLASSES = 0.8
_ENOUGH_CLASSES = 4  # if they are half: some classes have documents from outside the site
_NEARLY_ALL = 0.9


def boilerplate(texts_by_class: Sequence[Collection[str]]) -> dict[str, dict[int, str]]:
    """For each text, the numbers of such sections with the reason."""
    texts = {text for group in texts_by_class for text in group}
    # One document that several classes share proves nothing about a template.
    groups = {frozenset(group) for group in texts_by_class if group}
    common: set[int] = set()
    if len(groups) > 1:
        in_texts = Counter(run for text in texts for run in frozenset().union(*_runs(text)))
        repeated = {run for run, number in in_texts.items() if number > 1}
        in_groups: Counter[int] = Counter()
        for group in groups:
            in_groups.update({r for text in group for runs in _runs(text) for r in runs & repeated})
        needed = max(2, len(groups) / 2, min(_MOST_CLASSES * len(groups), _ENOUGH_CLASSES))
        common = {run for run, number in in_groups.items() if number >= needed}
    return {text: _found_in(text, common) for text in texts}


def _found_in(text: str, common: set[int]) -> dict[int, str]:
    parts = sections(text)
    same = {
        number: "same in other SOPs"
        for number, runs in enumerate(_runs(text) if common else ())
        if len(runs) >= _FEWEST_RUNS and len(runs & common) >= _SAME * len(runs)
    }
    is_sop = sum(part.is_usual_in_sops for part in parts) > 1
    administrative = {
        number: "about the document itself"
        for start, part in enumerate(parts)
        if is_sop and part.is_administrative
        for number in with_subsections(parts, start)
    }
    for found in (administrative | same, administrative):
        if sum(len(parts[number].text) for number in found) < _NEARLY_ALL * len(text):
            return found
    return {}


@lru_cache(maxsize=512)
def _runs(text: str) -> tuple[frozenset[int], ...]:
    bodies = (part.body.casefold().split() for part in sections(text))
    return tuple(
        frozenset(map(hash, zip(*(words[at:] for at in range(_RUN)), strict=False)))
        for words in bodies
    )
