"""A digest changes with what a user's code reaches, and with nothing else."""

import sys
import threading
from collections import deque
from fractions import Fraction
from functools import cached_property, reduce

import numpy as np
import pandas as pd
import pytest
import torch
from stable_baselines3 import PPO

from mazemage.common.identity import Contents


class Slotted:
    __slots__ = ("value",)

    def __init__(self, value):
        self.value = value


class Child(Slotted):
    __slots__ = ()


class Settings:
    def __init__(self, **values):
        self.values = values

    def __getattr__(self, name):
        return self.values[name]


class Private(torch.nn.Module):
    def __init__(self, scale):
        super().__init__()
        self._scale = scale


def with_unset_variable(number):
    if not number:
        unset = None
    return lambda: (number, unset)


def model(number):
    made = PPO("MlpPolicy", "CartPole-v1", policy_kwargs={"net_arch": []})
    for weight in made.policy.parameters():
        torch.nn.init.constant_(weight, number)
    return lambda observation: made.predict(observation)


MAKERS = {
    "neighbours": lambda n: [(1, 23), (12, 3)][n - 1],
    "sparse": lambda n: (n * torch.eye(2)).to_sparse(),
    "meta": lambda n: torch.empty(n, device="meta"),
    "lazy": lambda n: torch.nn.LazyLinear(n),
    "strided": lambda n: torch.full((2,), n)[::2].float(),
    "shape": lambda n: torch.zeros(n, 3 - n),
    "deep": lambda n: reduce(lambda inner, _: [inner], range(2000), n),
    "deque": lambda n: deque([n]),
    "fraction": lambda n: Fraction(n, 3),
    "frame": lambda n: [pd.DataFrame({"a": [n]})],
    "objects": lambda n: np.array({"a": n}),
    "handles": lambda n: [n, sys.stderr, threading.Lock(), print, iter([]), np.random, np.add],
    "inherited slot": Child,
    "getattr": lambda n: Settings(a=n),
    "private": Private,
    "cached_property": lambda n: cached_property(lambda self: n),
    "unset": with_unset_variable,
    "model": model,
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_digest_follows_the_value(make):
    assert Contents(make(1)).digest == Contents(make(1)).digest != Contents(make(2)).digest


def test_code_has_one_digest_in_a_file_and_in_a_notebooks_cells():
    def digest(*cells):
        names = {"__name__": "__main__"}
        for cell in cells:
            exec(cell, names)
        return Contents(names["f"]).digest

    body = "    return math.sqrt(x) if x else 2\n"
    in_file = digest(f"import math\ndef f(x):\n{body}")
    assert digest("import math", f"def f(x):\n{body}") == in_file
    assert digest("import math", f"def f(x):\n    'A docstring.'\n{body}") == in_file
    assert digest("import math", f"def f(x):\n{body.replace('sqrt', 'exp')}") != in_file
