"""An algorithm of your own: advantage actor-critic. Give this file to any command as `--plugin`.

mazemage train MagiaShort --set algorithm=a2c --out runs/a2c --plugin examples/own_algorithm.py
"""

import torch

import mazemage


class A2C(mazemage.Algorithm):
    """Samples its actions, as the base class does, and follows the policy gradient."""

    class Settings(mazemage.Algorithm.Settings):
        """The config's section `a2c`, which also has `batch_size`."""

        n_steps: int = 4
        learning_rate: float = 5e-3
        gamma: float = 0.98
        gae_lambda: float = 0.6
        ent_coef: float = 0.03

    def __init__(self, network, settings):
        super().__init__(network, settings)
        self.optimizer = self.make_optimizer(settings.learning_rate)

    def update(self, rollout):
        """Estimate the advantages by GAE, and take one gradient step."""
        settings = self.settings
        advantages = rollout.rewards + settings.gamma * rollout.next_values - rollout.values
        for step in reversed(range(settings.n_steps - 1)):
            decay = settings.gamma * settings.gae_lambda * ~rollout.dones[step]
            advantages[step] += decay * advantages[step + 1]
        returns = advantages + rollout.values
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)

        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - 0.95 * self.progress)
        self.optimizer.zero_grad()
        for batch in rollout.minibatches():
            policy = torch.distributions.Categorical(logits=batch.outputs, validate_args=False)
            gain = (batch.take(advantages) * policy.log_prob(batch.actions)).mean()
            value_loss = (batch.values - batch.take(returns)).square().mean()
            entropy = policy.entropy().mean()
            (0.5 * value_loss - gain - settings.ent_coef * entropy).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 0.5)
        self.optimizer.step()
        return {"value_loss": value_loss, "entropy": entropy}


mazemage.register_algorithm("a2c", A2C)
