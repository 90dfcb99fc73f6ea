"""Tells a text's language by its small words."""

from functools import lru_cache

from dcri_desktop.domain.settings import LANGUAGES
from dcri_desktop.text.tokens import folded, stop_words

_CHARACTERS_READ = 10_000
_FEWEST, _LEAST_SHARE = 8, 0.15  # of the words


@lru_cache(maxsize=1024)
def language_of(text: str) -> str:
    """Empty unless it is plain: terse notes and mixed texts have none."""
    words = folded(text[:_CHARACTERS_READ]).split()
    uses = [(sum(map(stop_words(name).__contains__, words)), name) for name in LANGUAGES]
    (most, language), (second, _) = sorted(uses, reverse=True)[:2]
    return language if most >= max(_FEWEST, _LEAST_SHARE * len(words), 2 * second) else ""
