import os
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
from tiny_boards import ALONE, SMALL, SMALL_BOARD, ring

from mazemage.agents.magia.solver import table_cache
from mazemage.agents.magia.solver.space import Space
from mazemage.agents.magia.solver.table_cache import TableCache
from mazemage.common import threads
from mazemage.envs.core.game_config import GameConfig


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(table_cache, "cache_folder", lambda name: tmp_path)
    return tmp_path


def store_of(cap=None, **options):
    return TableCache(Space(GameConfig("magia", ALONE | SMALL | options), cap), 10_000.0)


def fetch(kept):
    """Give the table's codes, and whether it had to be solved."""
    with mock.patch.object(kept, "_solve", wraps=kept._solve) as solve:
        return kept.table().codes, solve.called


def test_a_table_is_solved_once_and_then_read():
    assert not store_of().is_filled()
    (first, solved), (second, solved_again) = fetch(store_of()), fetch(store_of())
    assert solved
    assert not solved_again
    assert store_of().is_filled()
    assert np.array_equal(first, second)


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"not a table at all",
        lambda content: content[: len(content) // 2],
        lambda content: content[:-99] + bytes([content[-99] ^ 1]) + content[-98:],
        lambda content: content.replace(b'"format":"1"', b'"format":"7"'),
        lambda content: content.replace(b'"codes"', b'"coded"'),
        lambda content: content.replace(b'"U16"', b'"F16"'),
    ],
)
def test_a_damaged_table_is_rebuilt(damage):
    kept = store_of()
    whole, _ = fetch(kept)
    kept.path.write_bytes(damage(kept.path.read_bytes()))
    codes, solved = fetch(kept)
    assert solved
    assert np.array_equal(codes, whole)
    assert not fetch(kept)[1]


def test_another_table_under_this_name_is_not_used():
    own, other = store_of(), store_of(arrows="stop")
    fetch(other)
    other.path.rename(own.path)
    assert fetch(own)[1]


def test_the_key_holds_just_what_changes_the_table():
    other_tracks = SMALL_BOARD["tracks"] | {
        "pyramid": {"then": "main.19", "cells": ["diamond"] * 3}
    }
    changes = [
        {},
        {"cap": 20},
        {"protections": 3},
        {"powers": 2},
        {"arrows": "stop"},
        {"apex": "stop"},
        {"heroes": ["princess"]},
        {"heroes": ["monk"]},
        {"board": SMALL_BOARD | {"tracks": other_tracks}},
    ]
    assert len({store_of(**change).key for change in changes}) == len(changes)
    assert store_of(triangles=7, walls="hidden", max_turns=9).key == store_of().key
    assert store_of(heroes=["monk"]).key == store_of(heroes=["hunter"]).key


def test_of_several_who_ask_at_once_one_solves():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(fetch, [store_of() for _ in range(4)]))
    assert sum(solved for _, solved in results) == 1
    assert all(np.array_equal(codes, results[0][0]) for codes, _ in results)


def test_the_table_is_the_same_at_any_thread_count(monkeypatch):
    monkeypatch.setattr(table_cache, "cache_folder", lambda name: None)
    tables = []
    for count in (1, 3):
        monkeypatch.setattr(threads, "_chosen", count)
        tables.append(fetch(store_of(powers=2)))
    assert all(solved for _, solved in tables)
    assert np.array_equal(tables[0][0], tables[1][0])


def test_a_table_that_cannot_be_written_is_still_used(capsys):
    kept = store_of(board=ring("diamond, blank"), protections=0, powers=0)
    kept.path.mkdir()
    assert fetch(kept)[0].shape == (1, 2, 1)
    assert "the solution is not kept" in capsys.readouterr().err


def test_the_tables_used_longest_ago_make_room(monkeypatch):
    first, second, third = (store_of(protections=count) for count in (1, 2, 3))
    for age, kept in enumerate((first, second)):
        fetch(kept)
        os.utime(kept.path, (age, age))
    fetch(first)
    monkeypatch.setattr(table_cache, "MOST_BYTES", 2.5 * first.path.stat().st_size)
    fetch(third)
    assert [kept.is_filled() for kept in (first, second, third)] == [True, False, True]
