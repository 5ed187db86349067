"""All that knows the files of earlier releases. Each function gives what today's code writes."""

from typing import Any

# Configs and bots


# Checkpoints


# Sweeps and arenas


def arena_plan(plan: dict[str, Any]) -> dict[str, Any]:
    """Fill in the keys that the first release's `progress.json` lacks."""
    return {"deterministic": None, "revisions": {}} | plan


def counted_in_all_games(counters: tuple[str, ...], sides: list[dict[str, Any]]) -> list[str]:
    """List the counts that every game of an arena has. The first release did not count tokens."""
    return [
        name
        for name in ("turns", *counters)
        if all(name in side and side[name].games == side["turns"].games for side in sides)
    ]


# Records and stored games


# Stable-Baselines3 zips
