"""Pig, for the play server's routes. A page would need its own drawing code as well."""

from mazemage.envs.core.game import View
from mazemage.play.web.games import Presenter, Way


def _ways(view: View) -> list[Way]:
    return [{"actions": [each], "name": view.action_name(each)} for each in view.legal_actions()]


PRESENTER = Presenter(presets={}, scene=lambda options: {}, ways=_ways, beliefs=lambda view: [])
