"""A few notable games of an arena, played again to be stored as records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mazemage.envs.core.game import Game
from mazemage.eval.arena import Arena, members
from mazemage.eval.entrants import label
from mazemage.eval.matches import Match, play_out
from mazemage.eval.results import CUT_OFF, LONGEST, Notable, Results, quickest

_Candidate = tuple[float, int, Notable]
"""A game's priority, the index of its pairing, and the game."""
_CHANGED = "A game that an unseeded agent played differently when it was recorded"


@dataclass(frozen=True)
class SampleGame:
    """One ended game, and why it was kept."""

    file: str
    title: str
    game: Game
    seats: list[str]
    labels: list[str]

    def record(self) -> dict[str, Any]:
        """Give the record, with who played."""
        return self.game.record() | {"notes": {"title": self.title, "seats": self.seats}}


def _own_game(match: Match, side: int, game: int) -> int:
    """Of the two games of a race, give the one that this side played."""
    return game - game % 2 + side if match.is_race else game


def _play_again(arena: Arena, chosen: _Candidate, file: str, title: str) -> SampleGame:
    _, pairing, (rank, number) = chosen
    match, game_config = arena.matches[pairing], arena.game_config
    seeds, seat_agents = match.seating(number, number + 1)
    seat_agents, game = seat_agents[:, : game_config.players], Game(game_config, int(seeds[0]))
    play_out(
        game_config, match.agents, seeds, seat_agents, lambda _, actions: game.play(int(actions[0]))
    )
    seated = [arena.entrants[members(arena.pairings[pairing])[side]] for side in seat_agents[0]]
    labels = [label(each.name, each.agent.fair) for each in seated]
    if not match.is_race and game.state()["turn"] != abs(rank):
        title = _CHANGED
    return SampleGame(file, title, game, [each.name for each in seated], labels)


def sample_games(
    arena: Arena, played: Sequence[Results], ratings: Mapping[str, float]
) -> list[SampleGame]:
    """Pick a quick win of the leader, a long game at the top, an upset, and a game cut off."""
    rating = [ratings[entrant.name] for entrant in arena.entrants]
    leader = rating.index(max(rating))
    quick, long, upset, stalled = (list[_Candidate]() for _ in range(4))
    for number, (pairing, results) in enumerate(zip(arena.pairings, played, strict=True)):
        strength = sum(rating[agent] for agent in pairing)
        for kept, key in ((long, LONGEST), (stalled, CUT_OFF)):
            if found := results.notable.get(key):
                kept.append((strength, number, found))
        for side, agent in enumerate(members(pairing)):
            if found := results.notable.get(quickest(side)):
                game = Notable(found.rank, _own_game(arena.matches[number], side, found.game))
                if agent == leader:
                    quick.append((strength, number, game))
                if (odds := max(rating[each] for each in pairing) - rating[agent]) > 0:
                    upset.append((odds, number, game))
    kinds = [
        (quick, "quick-win", "The leader's quickest win in its strongest pairing"),
        (long, "long-fight", "The longest finished game in the strongest pairing"),
        (upset, "upset", "The win against the longest odds"),
        (stalled, "cut-off", "A game that nobody won before it was cut off"),
    ]
    return [
        _play_again(arena, max(found), f"{name}.json", title)
        for found, name, title in kinds
        if found
    ]
