"""The networks in those zips."""

from mazemage.agents.neural import networks
from mazemage.agents.neural.encoders import Encoder, GruEncoder

__all__ = ["Encoder", "GruEncoder", "Network"]


class Network(networks.Network):
    """Has a default for the attribute that was added since."""

    optimizer_name = "adam"
