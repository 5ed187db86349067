"""Magia's picture and text follow the rule book, and each choice says what it gives and costs."""

import re

import numpy as np
import pytest
from terminal import corridor, plain, positions
from tiny_boards import SMALL

import mazemage
from mazemage.envs.magia.board import standard_board
from mazemage.envs.magia.render.layout import layout_of
from mazemage.play.terminal.narrator import Narrator

COLOURS = {
    "red": (220, 47, 47),
    "black": (8, 8, 15),
    "white": (255, 255, 255),
    "green": (47, 168, 60),
    "blue": (31, 85, 214),
    "light blue": (111, 208, 251),
}


def meanings(game):
    return {choice.name: choice.meaning for choice in Narrator(game).choices()}


@pytest.fixture(scope="module")
def picture():
    return mazemage.new_game("magia", 1, rolls=[1]).render("rgb_array")


@pytest.mark.parametrize(
    ("cell", "printed"),
    [
        ("main.1", {"red"}),
        ("main.43", {"red", "black"}),
        ("main.9", {"white"}),
        ("main.28", {"white", "black"}),
        ("main.21", {"black"}),
        ("main.4", {"black"}),
        ("main.8", {"green"}),
        ("main.90", {"light blue"}),
        ("main.37", {"blue"}),
        ("ankh.1", {"red", "white"}),
        ("pyramid.3", {"red"}),
    ],
)
def test_the_picture_gives_each_sign_its_printed_colours(picture, cell, printed):
    layout = layout_of(standard_board())
    scale = picture.shape[1] / layout.width
    (x, y), half = (round(scale * value) for value in layout.places[cell]), round(0.3 * scale)
    pixels = picture[y - half : y + half, x - half : x + half].astype(int)
    shares = {name: np.mean(abs(pixels - rgb).max(axis=2) < 12) for name, rgb in COLOURS.items()}
    found = {name for name, share in shares.items() if share > 0.04}
    # Numbers are written in white.
    assert printed <= found <= printed | {"white"}


def test_the_text_writes_each_sign_as_printed_and_fits_80_columns():
    text = mazemage.new_game("magia", 1, rolls=[1]).render()
    words = " ".join(plain(text).split())
    assert "0 · ▲2 (∩) pKn Gh■1 Gh■2 Gh■3 (T) ↓An ✉3 (T) ▲3 ▲7 So■1 So■2 So■3 16" in words
    assert "(T) ●─▲2─Wi■1─Wi■2─Wi■3─(T)─x▲x─▲5 ·" in re.sub("─+", "─", words)
    assert "ankh ▲1 ↑△An" in words and "■10 ▲1 ✉☠" in words
    assert max(map(len, plain(text).splitlines())) <= 80
    red, green, light_blue = "31m", "32m", "36m"
    assert all(
        each in text for each in (f"{red}▲2", f"{red}<◆>", f"{green}↓An", f"{light_blue}↓Py")
    )


def test_spirits_and_the_portrait_say_what_they_give_and_cost():
    signs = ["protect", "skull", "black 8", "spirit ghost 2", "spirit ghost 5"]
    game = corridor(signs, rolls=[2, 1, 1])
    assert meanings(game)["spirit ghost"] == "saves 2-5 triangles a stop, 3 steps ahead"
    assert meanings(game)["spirit witch"] == "no domain on this board"
    game.play(7)
    assert meanings(game) == {
        "portrait": "spend the portrait talisman (once a game), keep every protection",
        "spirit ghost": "costs 2-5 triangles a stop, 2 steps ahead",
    }
    game.play(7)
    assert meanings(game)["portrait"].endswith("stay here and pay nothing")


def test_with_all_four_powers_a_protection_earns_the_toll():
    powers = [f"power {name}" for name in ("ankh", "circles", "lamp", "flame")]
    game = corridor([*powers, "protect", "spirit witch 1"], rolls=[2, 1, 1, 1, 1])
    assert meanings(game)["spirit witch"] == "earns 1 triangle a stop, 1 step ahead"


@pytest.mark.parametrize(
    ("sign", "ending"),
    [
        ("blank", "(blank); no gain, no cost"),
        ("protect", "(letter T); take a protection"),
        ("black 8", "(black square: pay 8); go to the Black Square, or spend the portrait"),
        ("tunnel", "(space tunnel); you may move to any tunnel"),
    ],
)
def test_a_way_says_what_its_sign_will_ask(sign, ending):
    side = {"side": {"then": "main.1", "cells": ["blank"]}}
    game = corridor(["arrow side", sign], rolls=[2, 1], tracks=side)
    assert meanings(game)["straight"] == f"ends on cell 1 {ending}"


def test_what_is_said_of_a_step_in_the_fog_does_not_rest_on_imagined_walls():
    checked = 0
    for seed in range(20):
        for game in positions(mazemage.new_game("magia", seed, **SMALL), 4, seed):
            for action, _, meaning in Narrator(game).choices():
                if game.state()["decision"] == "labyrinth":
                    trial, first_event = mazemage.replay(game.record()), len(game.events())
                    trial.play(action)
                    cell = trial.events(first_event)[0]["cell"]
                    assert (
                        cell.replace("labyrinth.", "labyrinth ").replace("main.", "cell ")
                        in meaning
                    )
                    assert meaning.startswith("ends") == (game.state()["steps_left"] == 1)
                    checked += 1
    assert checked > 50
