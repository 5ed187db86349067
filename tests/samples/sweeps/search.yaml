base: tiny.yaml
trials: 3
search:
  ppo.learning_rate: {low: 1e-4, high: 1e-2, log: true}
  network.hidden: [[1], [2]]
