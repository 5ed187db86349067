"""Two sequence models as memories: a linear recurrent unit (`lru`) and a `transformer`.

Each has a one-step form, which plays, and a whole-sequence form, which learns.

python examples/own_memory.py [STEPS [GAMES]]
mazemage score runs/own-memory --task LabyrinthSolo3Local --plugin examples/own_memory.py
"""

import sys

import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

import mazemage


class LinearRecurrentUnit(BaseFeaturesExtractor):
    """Orvieto et al. (2023): h = a h + b(x), with a complex a for each of `memory / 2` units."""

    def __init__(self, observation_space, memory, width=128):
        super().__init__(observation_space, features_dim=width + memory)
        self.embed = nn.Sequential(nn.Linear(observation_space.shape[0], width), nn.ReLU())
        self.write = nn.Linear(width, memory)
        self.log_decay = nn.Parameter(torch.linspace(-6, -1, memory // 2))
        self.phase = nn.Parameter(0.1 * torch.rand(memory // 2))

    def factors_and_inputs(self, embedded):
        """Give a and b(x). The input is scaled so that h keeps its variance."""
        size = (-self.log_decay.exp()).exp()
        inputs = torch.complex(*self.write(embedded).chunk(2, -1))
        return torch.polar(size, self.phase), inputs * (1 - size**2).sqrt()

    def remember(self, observations, memory):
        """Give the memory after one more observation: real parts, then imaginary ones."""
        factors, inputs = self.factors_and_inputs(self.embed(observations))
        state = factors * torch.complex(*memory.chunk(2, -1)) + inputs
        return torch.cat([state.real, state.imag], -1)

    def forward(self, observations, memory):
        """Give the features of one step."""
        return torch.cat([self.embed(observations), memory], -1)

    def forward_sequence(self, observations, memory, starts):
        """Apply each layer to all steps at once, which leaves one multiply-add for each step."""
        factors, inputs = self.factors_and_inputs(embedded := self.embed(observations))
        states = [torch.complex(*memory.chunk(2, -1))]
        for kept, written in zip(factors * ~starts[..., None], inputs, strict=True):
            states.append(kept * states[-1] + written)
        states = torch.stack(states[1:])
        return torch.cat([embedded, states.real, states.imag], -1)


class Transformer(BaseFeaturesExtractor):
    """One block of attention over the latest `memory / width` steps, which the memory holds.

    A step is held as a 1 and its embedding, so that an empty place begins with 0.
    """

    def __init__(self, observation_space, memory, width=32, heads=4):
        if memory % width:
            raise ValueError(f"memory must be a multiple of the width, {width}")
        super().__init__(observation_space, features_dim=5 * width)
        self.width, self.heads, self.window = width, heads, memory // width
        self.embed = nn.Sequential(nn.Linear(observation_space.shape[0], 4 * width), nn.ReLU())
        self.token = nn.Sequential(nn.Linear(4 * width, width - 1), nn.LayerNorm(width - 1))
        self.query = nn.Linear(4 * width, heads * width)
        self.bias_by_age = nn.Parameter(torch.zeros(heads, self.window))
        self.read = nn.Sequential(nn.Linear(heads * width, width), nn.ReLU())

    def tokens(self, embedded):
        """Give what the memory holds of these steps."""
        return nn.functional.pad(self.token(embedded), (1, 0), value=1)

    def attend(self, embedded, tokens, ages, visible):
        """Let `(games, steps, ...)` embeddings read the tokens, which are keys and values alike."""
        queries = self.query(embedded).unflatten(2, (self.heads, self.width))
        scores = torch.einsum("gshw,gtw->ghst", queries, tokens) / self.width**0.5
        scores = scores + self.bias_by_age[:, ages.clamp(0, self.window - 1)]
        visible = visible & (tokens[:, None, :, 0] > 0) & (ages >= 0) & (ages < self.window)
        weights = scores.masked_fill(~visible[:, None], -1e9).softmax(-1)
        read = self.read(torch.einsum("ghst,gtw->gshw", weights, tokens).flatten(2))
        return torch.cat([embedded, read], -1)

    def remember(self, observations, memory):
        """Drop the oldest step, and add this one."""
        return torch.cat([memory[:, self.width :], self.tokens(self.embed(observations))], 1)

    def forward(self, observations, memory):
        """Give the features of one step."""
        tokens = memory.unflatten(1, (self.window, self.width))
        ages = torch.arange(self.window, device=memory.device).flip(0)[None]
        return self.attend(self.embed(observations)[:, None], tokens, ages, ages >= 0)[:, 0]

    def forward_sequence(self, observations, memory, starts):
        """Let all steps attend at once, each to the earlier steps of its own episode."""
        embedded = self.embed(observations).transpose(0, 1)
        held = memory.unflatten(1, (self.window, self.width))
        tokens = torch.cat([held, self.tokens(embedded)], 1)
        places = torch.arange(tokens.shape[1], device=memory.device)
        episodes = nn.functional.pad(starts.T.cumsum(1), (self.window, 0))
        same_episode = episodes[:, self.window :, None] == episodes[:, None]
        ages = places[self.window :, None] - places
        return self.attend(embedded, tokens, ages, same_episode).transpose(0, 1)


mazemage.register_network("lru", LinearRecurrentUnit)
mazemage.register_network("transformer", Transformer)

TASK = "LabyrinthSolo3Local"
NETWORKS = [{"kind": "lru", "memory": 128}, {"kind": "transformer", "memory": 32 * 40}]

if __name__ == "__main__":
    settings = {"ppo.learning_rate": 3e-3, "ppo.vf_coef": 1}
    settings |= {"steps": sys.argv[1]} if sys.argv[1:] else {}
    runs = mazemage.sweep(TASK, "runs/own-memory", {"network": NETWORKS}, 1, overrides=settings)
    print(mazemage.score(runs, TASK, games=int(sys.argv[2]) if sys.argv[2:] else None))
