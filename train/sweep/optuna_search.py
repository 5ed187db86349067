"""Optuna's part in a search: which values to try next, and which trial to prune.

Its study is rebuilt from `sweep.json` for each query, so there is no second store to keep in step.
"""

import math
import random
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial, TrialState

from mazemage.train.sweep.listing import Trial
from mazemage.train.sweep.plan import Dimension, Plan, Search

_STATES = {
    "unfinished": TrialState.RUNNING,
    "finished": TrialState.COMPLETE,
    "pruned": TrialState.PRUNED,
    # The sampler ignores failures, and would keep trying the values that cause them.
    "failed": TrialState.PRUNED,
}


def _distinct(choices: list[Any]) -> list[Any]:
    return [choice for at, choice in enumerate(choices) if choice not in choices[:at]]


def _points(distribution: Any) -> range:
    """List the values of a categorical or an integer distribution."""
    if isinstance(distribution, IntDistribution):
        return range(distribution.low, distribution.high + 1)
    return range(len(distribution.choices))


def _distribution(plan: Plan, key: str, dimension: Dimension) -> BaseDistribution:
    if dimension.low is None or dimension.high is None:
        # By position, since Optuna takes no lists or mappings as choices.
        return CategoricalDistribution(range(len(_distinct(dimension.choices or []))))
    if plan.takes_whole_numbers(key, dimension.low):
        return IntDistribution(int(dimension.low), int(dimension.high), log=dimension.log)
    return FloatDistribution(dimension.low, dimension.high, log=dimension.log)


class OptunaSearch:
    """Samples by TPE, and prunes by the median rule."""

    def __init__(self, plan: Plan, search: Search) -> None:
        self.search = search
        self.space = {key: _distribution(plan, key, each) for key, each in search.search.items()}
        self.choices = {
            key: _distinct(each.choices) for key, each in search.search.items() if each.choices
        }

    def _frozen(self, trial: Trial) -> FrozenTrial:
        best_so_far = np.maximum.accumulate(trial.scores).tolist()
        return optuna.create_trial(
            state=_STATES[trial.state],
            value=trial.score if trial.state == "finished" else None,
            params=self._params(trial),
            distributions=self.space,
            intermediate_values={} if trial.error else dict(enumerate(best_so_far, start=1)),
        )

    def _seed(self, number: int) -> int:
        """Give each trial a seed, so that a resumed search suggests what an unbroken one would."""
        return int(np.random.SeedSequence([self.search.seed, number]).generate_state(1)[0])

    def _study(self, trials: Sequence[Trial]) -> optuna.Study:
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            sampler = optuna.samplers.TPESampler(seed=self._seed(len(trials)), constant_liar=True)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        optuna.logging.set_verbosity(verbosity)
        study.add_trials(map(self._frozen, trials))
        return study

    def _params(self, trial: Trial) -> dict[str, Any]:
        positions = {key: each.index(trial.values[key]) for key, each in self.choices.items()}
        return trial.values | positions

    def _untried(self, tried: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
        """Draw uniformly from the points of a finite space that no trial has had."""
        axes = {key: _points(each) for key, each in self.space.items()}
        taken = {tuple(params[key] for key in axes) for params in tried}
        generator = random.Random(self._seed(len(tried)))
        while len(taken) < math.prod(map(len, axes.values())):
            if (drawn := tuple(map(generator.choice, axes.values()))) not in taken:
                return dict(zip(axes, drawn, strict=True))
        return None

    def suggest(self, trials: Sequence[Trial]) -> dict[str, Any]:
        """Give the values for the next trial. None are repeated while others are left."""
        drawn, tried = self._study(trials).ask(self.space).params, list(map(self._params, trials))
        is_finite = not any(isinstance(each, FloatDistribution) for each in self.space.values())
        if is_finite and drawn in tried:
            drawn = self._untried(tried) or drawn
        return drawn | {key: each[drawn[key]] for key, each in self.choices.items()}

    def should_prune(self, trial: Trial, trials: Sequence[Trial]) -> bool:
        """Tell whether a trial's best is below the finished trials' median at this evaluation."""
        if (pruning := self.search.pruning) is None:
            return False
        pruner = optuna.pruners.MedianPruner(pruning.after_trials, pruning.after_evaluations)
        return bool(pruner.prune(self._study(trials), self._frozen(trial)))
