"""Finds phrases and abbreviations that might deserve to be one term."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.text.tokens import Tokeniser

_FEWEST_USES = 3
_LEAST_LOYALTY = 0.3  # the share of its rarer word's uses that a phrase must have
_BRACKETED = re.compile(r"\(([A-Z][A-Za-z]?[A-Z][A-Z0-9]{0,4}|[A-Z]{2})s?\)")
_WORDS = re.compile(r"[^\W\d_]+")
_LINKING = {"of", "for", "and", "in", "to", "the", "by", "on"}


def collocations(
    texts: Sequence[str], tokeniser: Tokeniser, progress: Progress = unwatched
) -> list[str]:
    """Pairs of words that belong together, by their likelihood ratio, strongest first."""
    from nltk.metrics.association import BigramAssocMeasures  # late: nltk is slow to load

    singles: Counter[str] = Counter()
    spellings: dict[tuple[str, str], Counter[str]] = {}
    for number, text in enumerate(texts):
        progress("Looking for phrases", number / len(texts))
        tokens = tokeniser.tokens(text)
        singles.update(token.term for token in tokens)
        for first, second in pairwise(tokens):
            are_words = (first.term + second.term).isalpha() and first.term != second.term
            if are_words and text[first.end : second.start] in (" ", "-"):
                written = text[first.start : second.end]
                usual = written.lower() if written[1:].islower() or written.istitle() else written
                spellings.setdefault((first.term, second.term), Counter())[usual] += 1

    total, ratios = singles.total(), {}
    for pair, written_as in spellings.items():
        uses, alone = written_as.total(), (singles[pair[0]], singles[pair[1]])
        if uses >= max(_FEWEST_USES, _LEAST_LOYALTY * min(alone)):
            ratio = BigramAssocMeasures.likelihood_ratio(uses, alone, total)
            ratios[written_as.most_common(1)[0][0]] = ratio
    return sorted(ratios, key=lambda phrase: (-ratios[phrase], phrase))


def abbreviations(text: str) -> dict[str, str]:
    """Those defined like "clean-in-place (CIP)", with their long forms."""
    found: dict[str, str] = {}
    for match in _BRACKETED.finditer(text):
        before = text[max(match.start() - 120, 0) : match.start()].rstrip()
        letters = [letter for letter in match[1].lower() if letter.isalpha()]
        for word in reversed(list(_WORDS.finditer(before))):
            if word[0][0].lower() == letters[-1]:
                letters.pop()
            elif word[0].lower() not in _LINKING:
                break
            if not letters:
                found.setdefault(match[1], " ".join(before[word.start() :].lower().split()))
                break
    return found
