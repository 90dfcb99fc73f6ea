"""Phases 3 and 4: the views train each other, and a linear model learns their scores."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from dcri_desktop.domain.progress import Progress
from dcri_desktop.learn.ensemble.algebra import in_parallel, softmax, standardised
from dcri_desktop.learn.ensemble.linear import Features, Linear, regress
from dcri_desktop.learn.ensemble.views import View
from dcri_desktop.learn.model import UNLABELLED, centred
from dcri_desktop.learn.rules import Rules
from dcri_desktop.text.arrays import Flags, Floats, Ints

VIEW_WEIGHTS = {"terms": 1.0, "topics": 0.35, "meaning": 0.6, "neighbours": 0.3}
PASSES = 15
SHARPNESS = (2.5, 7.0)  # of the soft labels, in the first pass and the last
REFERENCE_WEIGHT = 0.55  # at 50 reports a class. It falls as there are more to learn from.
BALANCE = 0.6  # 0 favours large classes as regression does; 1 treats all sizes alike
SIZE_WEIGHT = 2.4
_SIZE_FLOOR = 0.25  # of an average class, added to each so that a rare one survives
ANSWER_WEIGHT = 3.0  # a person's label teaches like this many of the model's own
ANSWER_PULL = 1.25  # how far the model moves towards an answer, around that report
_ANSWER_SHARPNESS = 3.0
_SMOOTHING_STEPS, _OWN_SHARE = 4, 0.3


@dataclass(frozen=True)
class Trainer:
    reports: Features  # the sample
    rules: Rules
    views: dict[str, View]  # none if the sample is too small to have any
    from_references: Linear

    @cached_property
    def first_scores(self) -> Floats:
        return self.from_references.scores(self.reports)

    @cached_property
    def usual_meaning(self) -> Floats:
        return np.asarray(self.reports.meaning.sum(axis=0) / max(len(self.reports), 1))

    @property
    def trust(self) -> float:
        """The references' weight beside the views'. Without it, small corpora drift."""
        size, classes = self.first_scores.shape
        return float(REFERENCE_WEIGHT * (max(size, 1) / classes / 50) ** -0.6)

    def train(self, pinned: Ints, rounds: int, progress: Progress) -> list[Linear]:
        """The model after each of `rounds` equal shares of the passes."""
        scores, is_pinned = self.first_scores, (pinned != UNLABELLED)[:, None]
        answers = (pinned[:, None] == np.arange(scores.shape[1])).astype(np.float32)
        weights = np.where(is_pinned, ANSWER_WEIGHT, 1).astype(np.float32)
        models = []
        for done, sharpness in enumerate(
            np.geomspace(*SHARPNESS, PASSES).tolist() if self.views else []
        ):
            progress("Labelling reports", done / PASSES)
            labels = softmax(sharpness * self.rules.applied(scores)[0])
            scores = self._rescored(np.where(is_pinned, answers, labels), weights)
            if (done + 1) % (PASSES // rounds) == 0:
                models.append(self._distilled(scores))
        return models

    def _rescored(self, labels: Floats, weights: Floats) -> Floats:
        size, classes = labels.shape
        sizes = labels.sum(axis=0)
        shares = (sizes + 1) / (size + classes)
        target = weights * (labels - sizes / size)
        target = (target - target.mean(axis=0)) / shares**BALANCE

        def guess(name: str) -> Floats:
            return VIEW_WEIGHTS[name] * standardised(self.views[name](target))

        guesses = in_parallel(*(partial(guess, name) for name in self.views))
        scores = standardised(
            standardised(np.sum(guesses, axis=0)) + self.trust * self.first_scores
        )

        # Class sizes count for more where the scores are noisy: noise over gap is Bayes' weight.
        means = labels.T @ scores / (sizes[:, None] + 1e-3)
        noise = (
            (np.square(scores).sum() - sizes @ np.square(means).sum(axis=1)) / size / (classes - 1)
        )
        gap = max((labels * scores).sum() / size * classes / (classes - 1), 0.5)
        log_shares = np.log(shares + _SIZE_FLOOR / classes)[None]
        return np.asarray(scores + centred(float(SIZE_WEIGHT * noise / gap) * log_shares))

    def _distilled(self, scores: Floats) -> Linear:
        start = self.from_references * (self.trust / (1 + self.trust))
        rest = scores - start.scores(self.reports)
        model = start + regress(self.reports, rest - rest.mean(axis=0), self.usual_meaning)
        return replace(model, bias=model.bias + rest.mean(axis=0))

    def corrected(self, model: Linear, answered: Features, answers: Flags) -> Linear:
        """Bends the model towards the answers where they surprise it."""
        surprise = answers - softmax(_ANSWER_SHARPNESS * model.scores(answered))
        return model + regress(answered, surprise, self.usual_meaning) * ANSWER_PULL

    def coverage(self) -> Linear:
        """Its best score says how well some reference covers a report and its like. Typically 1."""
        if not self.views:
            return replace(self.from_references * 0, bias=np.ones_like(self.from_references.bias))
        first = smooth = self.first_scores - self.first_scores.mean(axis=0)
        for _ in range(_SMOOTHING_STEPS):
            smooth = _OWN_SHARE * first + (1 - _OWN_SHARE) * self.views["neighbours"](smooth)
        smooth = smooth / (float(np.median(smooth.max(axis=1))) + 1e-6)
        return regress(self.reports, smooth, self.usual_meaning)
