"""PQN (Gallici et al. 2024): Q(lambda) with LayerNorm, and no replay buffer or target network."""

import torch
from pydantic import Field
from torch import Tensor, nn

from mazemage.agents.neural.networks import Network
from mazemage.train.algorithms.base import Algorithm, Metrics
from mazemage.train.rollout import Rollout


class PQN(Algorithm):
    """Acts epsilon-greedily over the legal actions, and regresses Q on lambda-returns."""

    class Settings(Algorithm.Settings):
        """PQN's hyperparameters."""

        n_epochs: int = Field(1, ge=1, le=100)
        """Passes over each rollout."""
        learning_rate: float = Field(2e-3, gt=0, le=1)
        """The optimiser's step size at the start."""
        anneal_to: float = Field(0.05, ge=0, le=1)
        """The learning rate falls linearly to this fraction of its start."""
        gamma: float = Field(0.98, ge=0, le=1)
        """The discount factor."""
        q_lambda: float = Field(0.65, ge=0, le=1)
        """0 gives one-step Q-learning, and 1 Monte Carlo returns."""
        exploration_initial_eps: float = Field(1.0, ge=0, le=1)
        """The probability of a random legal action at the start."""
        exploration_final_eps: float = Field(0.05, ge=0, le=1)
        """The same once it has fallen, linearly."""
        exploration_fraction: float = Field(0.2, gt=0, le=1)
        """The fraction of the run over which it falls."""
        max_grad_norm: float = Field(10, gt=0, le=1e6)
        """Gradients are scaled down to this norm."""

    action_values = True
    layer_norm = True
    settings: Settings

    def __init__(self, network: Network, settings: Settings) -> None:
        super().__init__(network, settings)
        self.optimizer = self.make_optimizer(settings.learning_rate)

    @property
    def epsilon(self) -> float:
        """The probability of a random action now."""
        start, end = self.settings.exploration_initial_eps, self.settings.exploration_final_eps
        return start + (end - start) * min(self.progress / self.settings.exploration_fraction, 1)

    def act(self, outputs: Tensor, masks: Tensor) -> Tensor:
        """Take the best action or, with probability epsilon, any legal one."""
        explores = torch.rand(len(outputs), 1, device=outputs.device) < self.epsilon
        return torch.where(explores, torch.rand_like(outputs) + masks, outputs).argmax(1)

    def lambda_returns(self, rollout: Rollout) -> Tensor:
        """Give G = r + gamma ((1 - lambda) max Q' + lambda G'), for every step."""
        returns = rollout.next_values.clone()
        following = returns[-1]
        for step in reversed(range(len(returns))):
            weight = self.settings.q_lambda * ~rollout.dones[step]
            ahead = rollout.next_values[step].lerp(following, weight)
            returns[step] = following = rollout.rewards[step] + self.settings.gamma * ahead
        return returns

    def update(self, rollout: Rollout) -> Metrics:
        """Take a gradient step on each minibatch of each epoch."""
        settings, returns, losses = self.settings, self.lambda_returns(rollout), []
        rate = settings.learning_rate * (1 - (1 - settings.anneal_to) * self.progress)
        self.optimizer.param_groups[0]["lr"] = rate
        for _ in range(settings.n_epochs):
            for batch in rollout.minibatches():
                chosen = batch.outputs.gather(1, batch.actions[:, None])[:, 0]
                loss = nn.functional.mse_loss(chosen, batch.take(returns))
                self.optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(self.network.parameters(), settings.max_grad_norm)
                self.optimizer.step()
                losses.append(loss.detach())
        return {
            "loss": torch.stack(losses).mean(),
            "q_values": rollout.values.mean(),
            "epsilon": self.epsilon,
            "learning_rate": rate,
        }
