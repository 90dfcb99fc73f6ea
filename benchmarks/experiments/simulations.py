"""The three studies of section 5.2 of the paper, and how far they rest on our choice of P."""

from collections.abc import Iterable, Sequence

import numpy as np

from experiments.baselines import lda
from experiments.noisy_vocabulary import BALANCED, IMBALANCED, simulated
from experiments.output import Curves, draw, print_curves
from experiments.review import review_curves
from experiments.trials import METHODS, Trial

SEEDS = range(10)
LDA_SEEDS = range(2)  # one fit of LDA takes as long as dozens of the others
USUAL_SIZE = 500
CORRUPTIONS = (0.33, 0.66)

MISSING_SHARES = (0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
SIZES, MISSING_AT_EACH_SIZE = (250, 500, 1000, 1500, 2000, 2500), 0.75
BUDGETS = (25, 50, 100, 175, 250, 350, 475)
MISSING_IN_REVIEW, CORRUPT_IN_REVIEW = (0.4, 0.7), 0.5
OWN_SHARES = (0.26, 0.3, 0.34, 0.4, 0.5)


def reference_quality() -> None:
    panels = {
        f"{corrupt:.0%} corrupt": _mean_of(
            _first_and_iterated([simulated(seed, USUAL_SIZE, m, corrupt) for m in MISSING_SHARES])
            for seed in SEEDS
        )
        for corrupt in CORRUPTIONS
    }
    _report("quality", "Share of words missing", MISSING_SHARES, panels)


def corpus_size() -> None:
    def trials(seed: int, corrupt: float) -> list[Trial]:
        return [simulated(seed, size, MISSING_AT_EACH_SIZE, corrupt) for size in SIZES]

    # LDA never sees the references, so one curve serves both panels.
    unsupervised = _mean_of(
        {("LDA", ""): [lda(t.counts("paper"), t.truth, seed) for t in trials(seed, 0)]}
        for seed in LDA_SEEDS
    )
    panels = {
        f"{corrupt:.0%} corrupt": {
            **_mean_of(_first_and_iterated(trials(seed, corrupt)) for seed in SEEDS),
            **unsupervised,
        }
        for corrupt in CORRUPTIONS
    }
    _report("size", "Reports", SIZES, panels)


def imbalance() -> None:
    def curves(seed: int, missing: float, shares: tuple[float, ...]) -> Curves:
        trial = simulated(seed, USUAL_SIZE, missing, CORRUPT_IN_REVIEW, shares)
        return review_curves(trial, BUDGETS, [trial.shuffled(seed)])

    panels = {
        f"{balance}, {missing:.0%} missing": _mean_of(curves(s, missing, shares) for s in SEEDS)
        for balance, shares in (("Balanced", BALANCED), ("Imbalanced", IMBALANCED))
        for missing in MISSING_IN_REVIEW
    }
    _report("imbalance", "Q", BUDGETS, panels)


def choice_of_p() -> None:
    def trials(seed: int) -> list[Trial]:
        return [
            simulated(seed, USUAL_SIZE, MISSING_AT_EACH_SIZE, CORRUPTIONS[0], own_share=share)
            for share in OWN_SHARES
        ]

    curves = _mean_of(_first_and_iterated(trials(seed)) for seed in SEEDS)
    print_curves("Simulated choice of P", "Diagonal of P", OWN_SHARES, curves)


def _first_and_iterated(trials: Sequence[Trial]) -> Curves:
    return {
        (method, stage): [trial.by_round(method)[at] for trial in trials]
        for method in METHODS
        for stage, at in (("first", 0), ("iterated", -1))
    }


def _mean_of(runs: Iterable[Curves]) -> Curves:
    every_run = list(runs)
    return {key: np.mean([run[key] for run in every_run], axis=0).tolist() for key in every_run[0]}


def _report(study: str, x_name: str, xs: Sequence[float], panels: dict[str, Curves]) -> None:
    for title, curves in panels.items():
        print_curves(f"Simulated {study}: {title}", x_name, xs, curves)
    draw(study, x_name, xs, panels, columns=2, one_scale=True)
