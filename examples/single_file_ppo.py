"""Masked PPO with a small residual convolutional network, in one file and untuned.

It uses none of mazemage's trainer, so it is a place to start your own. It trains three seeds on a
task, and scores them as one method.

Usage: python single_file_ppo.py [STEPS [GAMES]]
"""

import sys
from collections import defaultdict

import gymnasium as gym
import torch
from torch import nn
from torch.distributions import Categorical

import mazemage

TASK, BUDGET, SEEDS = "LabyrinthDuelMap", 2_000_000, (1, 2, 3)
NUM_ENVS, NUM_STEPS, NUM_MINIBATCHES = 128, 32, 8
LEARNING_RATE, ENT_COEF, ANNEAL_TO = 2e-3, 0.01, 0.05
GAMMA, GAE_LAMBDA, CLIP_RANGE, VF_COEF, MAX_GRAD_NORM = 0.95, 0.7, 0.2, 0.5, 0.5
REWARD_SCALE = 5
WIDTH, DEPTH = 32, 5
OWN_PAWN_PLANE = 8


class ActorCritic(nn.Module):
    """Reads its convolutions' output at the pawn's cell, and averaged over the board."""

    def __init__(self, shape, actions, bfloat16):
        super().__init__()
        planes, rows, columns = shape
        axes = torch.linspace(-1, 1, rows), torch.linspace(-1, 1, columns)
        self.coordinates = torch.stack(torch.meshgrid(*axes, indexing="ij"))
        self.bfloat16_products = bfloat16
        self.stem = nn.Conv2d(planes + 2, WIDTH, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.ReLU(), nn.Conv2d(WIDTH, WIDTH, 3, padding="same"))
            for _ in range(DEPTH)
        )
        self.hidden = nn.Sequential(nn.Linear(2 * WIDTH, 128), nn.ReLU())
        self.actor, self.critic = nn.Linear(128, actions), nn.Linear(128, 1)
        for head in (self.actor, self.critic):
            head.weight.data /= 10

    def forward(self, observations, masks):
        """Give the distribution over the legal actions, and the value."""
        inputs = torch.cat([observations, self.coordinates.repeat(len(observations), 1, 1, 1)], 1)
        with torch.autocast("cpu", enabled=self.bfloat16_products):
            features = self.stem(inputs.contiguous(memory_format=torch.channels_last))
            for block in self.blocks:
                features = features + block(features)
            cells = features.flatten(2)
            pawns = observations[:, OWN_PAWN_PLANE].flatten(1).argmax(1)
            at_pawn = cells[torch.arange(len(cells)), :, pawns]
            hidden = self.hidden(torch.cat([at_pawn, cells.mean(2)], 1))
            logits, values = self.actor(hidden).float(), self.critic(hidden).float()
        logits = torch.where(masks.bool(), logits, -1e9)
        return Categorical(logits=logits, validate_args=False), values.squeeze(1)

    @torch.no_grad()
    def act(self, observations, masks):
        """Give action probabilities, for `mazemage.policy_agent`."""
        return self(torch.as_tensor(observations), torch.as_tensor(masks))[0].probs


@torch.no_grad()
def rollouts(envs, network, seed):
    """Yield flat rollouts for ever, each with its advantages by GAE."""
    # Env i gets seed + i, so seeds closer than NUM_ENVS would train on the same mazes.
    observations, info = envs.reset(seed=seed * NUM_ENVS)
    while True:
        stored = defaultdict(list)
        for _ in range(NUM_STEPS):
            row = {"observations": observations, "masks": info["action_mask"]}
            policy, row["values"] = network(*map(torch.as_tensor, row.values()))
            actions = row["actions"] = policy.sample()
            row["log_probs"] = policy.log_prob(actions)
            observations, row["rewards"], terminated, truncated, info = envs.step(actions.numpy())
            row["continues"] = ~(terminated | truncated)
            for name, value in row.items():
                stored[name].append(torch.as_tensor(value))
        rollout = {name: torch.stack(values) for name, values in stored.items()}
        _, last = network(torch.as_tensor(observations), torch.as_tensor(info["action_mask"]))
        following = torch.cat([rollout["values"][1:], last[None]])
        discounts = GAMMA * rollout["continues"]
        targets = REWARD_SCALE * rollout["rewards"].float() + discounts * following
        advantages = rollout["advantages"] = targets - rollout["values"]
        for step in range(NUM_STEPS - 2, -1, -1):
            advantages[step] += GAE_LAMBDA * discounts[step] * advantages[step + 1]
        yield {name: values.flatten(0, 1) for name, values in rollout.items()}


def ppo_loss(network, batch, ent_coef):
    """Give the clipped objective, with the value loss and the entropy bonus."""
    policy, values = network(batch["observations"], batch["masks"])
    ratios = torch.exp(policy.log_prob(batch["actions"]) - batch["log_probs"])
    deviation, mean = torch.std_mean(batch["advantages"])
    advantages = (batch["advantages"] - mean) / (deviation + 1e-8)
    clipped = ratios.clip(1 - CLIP_RANGE, 1 + CLIP_RANGE)
    objective = torch.minimum(advantages * ratios, advantages * clipped).mean()
    value_loss = nn.functional.mse_loss(values, batch["advantages"] + batch["values"])
    return VF_COEF * value_loss - objective - ent_coef * policy.entropy().mean()


def train(envs, steps, seed=0, bfloat16=False):
    """Train a new network for so many steps. Use bfloat16 only on a CPU that has it."""
    torch.manual_seed(seed)
    network = ActorCritic(envs.single_observation_space.shape, envs.single_action_space.n, bfloat16)
    optimizer = torch.optim.Adam(network.parameters(), eps=1e-5)
    size = NUM_ENVS * NUM_STEPS
    for done, rollout in zip(range(0, steps, size), rollouts(envs, network, seed), strict=False):
        annealing = 1 - (1 - ANNEAL_TO) * done / steps
        optimizer.param_groups[0]["lr"] = annealing * LEARNING_RATE
        for rows in torch.randperm(size).chunk(NUM_MINIBATCHES):
            batch = {name: values[rows] for name, values in rollout.items()}
            optimizer.zero_grad()
            ppo_loss(network, batch, annealing * ENT_COEF).backward()
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRAD_NORM)
            optimizer.step()
    return network


def make_envs(env_id, **arguments):
    """Make the training envs. An episode's last step already observes the next one."""
    return gym.make_vec(env_id, NUM_ENVS, reward="shaped", autoreset_mode="same_step", **arguments)


if __name__ == "__main__":
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else BUDGET
    games = int(sys.argv[2]) if len(sys.argv) > 2 else None
    networks = [train(make_envs(f"mazemage/{TASK}-v0"), steps, seed) for seed in SEEDS]
    agents = [
        mazemage.policy_agent(network.act, "map", steps=steps or None) for network in networks
    ]
    print(mazemage.score({"single-file PPO": agents}, task=TASK, games=games))
