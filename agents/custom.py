"""Users' own agents: functions, classes and objects that play one game at a time."""

import copy
import inspect
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, SupportsIndex

import numpy as np

from mazemage.common.arrays import Array
from mazemage.common.errors import InputError, quoted
from mazemage.common.plugins import find_attribute, located
from mazemage.envs.core.agent import Agent
from mazemage.envs.core.game import View, legal_in_words
from mazemage.envs.core.views import AgentInput
from mazemage.envs.engine.state import AgentState

_SEEDS = 2**30


def _view(inputs: AgentInput, row: int) -> View:
    return View(inputs.game_config, inputs.public[row : row + 1].copy())


class UserAgent(Agent):
    """An agent that runs a user's own code."""

    origin: tuple[str, str] | None = None
    """The module and name that it was imported from."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        # A worker imports it again: lambdas, and files that share a name, do not pickle.
        if self.origin is None:
            return super().__reduce_ex__(protocol)
        kept = {key: getattr(self, key) for key in ("name", "seed", "deterministic", "_games_met")}
        return import_agent, self.origin, kept


class FunctionAgent(UserAgent):
    """Calls one function of a `View` for every game and seat."""

    def __init__(self, name: str, function: Callable[[View], Any]) -> None:
        super().__init__(name, None)
        self.function = function

    def made_of(self) -> tuple[Any, ...]:
        """Give the function."""
        return (self.function,)

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        views = (_view(inputs, row) for row in range(len(inputs)))
        return np.array(
            [_legal_action(self, self.function(view), view) for view in views], np.int64
        )


class _PlayerState(AgentState):
    begun: int


class ObjectAgent(UserAgent):
    """Makes an object for each game and seat, and calls its `begin` once and then its `choose`."""

    state_dtype = _PlayerState.dtype

    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        super().__init__(name, None)
        self.make = make

    def made_of(self) -> tuple[Any, ...]:
        """Give the class, or the object that is copied."""
        return (self.make,)

    def decide(self, inputs: AgentInput) -> Array:
        """Give one legal action for each game."""
        begun, seeds = inputs.states_as(self.state_dtype)["begun"], inputs.uniform() * _SEEDS
        keys = zip(inputs.slots.tolist(), inputs.to_move.tolist(), strict=True)
        actions = np.empty(len(inputs), np.int64)
        for row, key in enumerate(keys):
            view = _view(inputs, row)
            # A checkpoint holds the games in progress, but not their players.
            if not begun[row] or key not in inputs.objects:
                player = inputs.objects[key] = self.make()
                if hasattr(player, "begin"):
                    player.begin(view, int(seeds[row]))
                begun[row] = True
            actions[row] = _legal_action(self, inputs.objects[key].choose(view), view)
        return actions


def _legal_action(agent: Agent, action: Any, view: View) -> int:
    is_id = np.ndim(action) == 0 and np.asarray(action).dtype.kind in "iu"
    if not is_id or int(action) not in view.legal_actions():
        cause = f"the agent {quoted(agent.name)} returned {quoted(action)}"
        raise InputError(f"{cause}, which is not a legal action id now. {legal_in_words(view)}")
    return int(action)


def require_call(function: Any, arguments: int, name: str, form: str) -> None:
    """Refuse, before any game, what could not be called with so many arguments."""
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        raise InputError(f"the agent {quoted(name)} must be callable as {form}.") from None
    except ValueError:
        pass  # Compiled callables need not tell their signature.


def _with_choose(player: Any, name: str) -> Agent:
    is_class = inspect.isclass(player)
    for method, arguments in (("choose", ["view"]), ("begin", ["view", "seed"])):
        if hasattr(player, method):
            unbound = is_class and inspect.isfunction(inspect.getattr_static(player, method))
            form = f"{method}({', '.join(arguments)})"
            require_call(getattr(player, method), len(arguments) + unbound, name, form)
    if is_class:
        require_call(player, 0, name, f"{player.__name__}(). Or pass an instance")
        return ObjectAgent(name, player)
    if hasattr(player, "begin"):
        return ObjectAgent(name, partial(copy.deepcopy, player))
    return FunctionAgent(name, player.choose)


def is_model(player: Any) -> bool:
    """Tell whether this is a Stable-Baselines3 model."""
    # A model can only exist once its library is loaded, so torch is never imported for nothing.
    algorithms = sys.modules.get("stable_baselines3.common.base_class")
    return algorithms is not None and isinstance(player, algorithms.BaseAlgorithm)


def wrap(player: Any, name: str | None = None) -> Agent:
    """Make an agent of a function, a class or an object with `choose`, or a MaskablePPO model."""
    if isinstance(player, Agent):
        agent = player.with_seed(player.seed)
        agent.name = name or agent.name
        return agent
    name = name or getattr(player, "__name__", type(player).__name__)
    if is_model(player):
        from mazemage.agents.sb3_model import ModelAgent

        return ModelAgent(name, player)
    if hasattr(player, "choose"):
        return _with_choose(player, name)
    if callable(player) and not inspect.isclass(player):
        require_call(player, 1, name, "function(view)")
        return FunctionAgent(name, player)
    raise InputError(
        f"{quoted(name)} is not an agent. Give a name, a path, a function of a view, "
        "a class or an object with choose(view), a policy_agent or a MaskablePPO model."
    )


def import_agent(module: str, name: str) -> Agent:
    """Load `module:name`. The module is a `.py` file, in the current folder, or installed."""
    agent = wrap(find_attribute(module, name), f"{module}:{name}")
    if isinstance(agent, UserAgent):
        agent.origin = located(module), name
    return agent
