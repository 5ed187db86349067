"""A compatibility alias of `python -m mazemage.agents.labyrinth.search.train_value_net`."""

from mazemage.agents.labyrinth.search.train_value_net import main

if __name__ == "__main__":
    main()
