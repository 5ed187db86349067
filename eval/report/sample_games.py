"""A few notable games of an arena, played again to be stored as records."""

import json
from collections.abc import Sequence

from mazemage.envs.core.game import Game
from mazemage.eval.arena import Arena, members
from mazemage.eval.matches import play_out
from mazemage.eval.report.formatting import label
from mazemage.eval.results import CUT_OFF, LONGEST, Notable, Results, quickest
from mazemage.eval.table import ResultRow

_TITLES = {
    "quick-win": "The leader's quickest win in its strongest pairing",
    "long-fight": "The longest finished game in the strongest pairing",
    "upset": "The win against the longest odds",
    "cut-off": "A game that nobody won before it was cut off",
}
_CHANGED = "A game that an unseeded agent played differently when it was recorded"


def _play_again(arena: Arena, kind: str, pairing: int, notable: Notable) -> ResultRow:
    match, game_config = arena.matches[pairing], arena.game_config
    seeds, seat_agents = match.seating(notable.game, notable.game + 1)
    seat_agents, game = seat_agents[:, : game_config.players], Game(game_config, int(seeds[0]))
    play_out(game_config, match.agents, seeds, seat_agents, lambda _, act: game.play(int(act[0])))
    seated = [arena.entrants[members(arena.pairings[pairing])[side]] for side in seat_agents[0]]
    is_same = match.is_race or game.state()["turn"] == abs(notable.rank)
    notes = {"title": _TITLES[kind] if is_same else _CHANGED, "seats": [e.name for e in seated]}
    return notes | {
        "file": f"{kind}.json",
        "game": game,
        "labels": [label(each.name, each.agent.fair) for each in seated],
        "record": json.dumps(game.record() | {"notes": notes}) + "\n",
    }


def sample_games(
    arena: Arena, played: Sequence[Results], ladder: Sequence[ResultRow]
) -> list[ResultRow]:
    """Pick a game of each kind, where there is one."""
    by_name = {row["agent"]: row["rating"] for row in ladder}
    rating = [by_name[entrant.name] for entrant in arena.entrants]
    found: dict[str, list[tuple[float, int, Notable]]] = {kind: [] for kind in _TITLES}
    for number, (pairing, results) in enumerate(zip(arena.pairings, played, strict=True)):
        strength = sum(rating[agent] for agent in pairing)
        for kind, key in (("long-fight", LONGEST), ("cut-off", CUT_OFF)):
            if game := results.notable.get(key):
                found[kind].append((strength, number, game))
        for side, agent in enumerate(members(pairing)):
            if game := results.notable.get(quickest(side)):
                if arena.matches[number].is_race:  # Of its two games, take the one of this side.
                    game = Notable(game.rank, game.game - game.game % 2 + side)
                if agent == rating.index(max(rating)):
                    found["quick-win"].append((strength, number, game))
                if (odds := max(rating[each] for each in pairing) - rating[agent]) > 0:
                    found["upset"].append((odds, number, game))
    return [_play_again(arena, kind, *max(games)[1:]) for kind, games in found.items() if games]
