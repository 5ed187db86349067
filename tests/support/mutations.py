"""Seeded damage to a file: to its data, to its words, or to its bytes."""

import json
import random
import re

import yaml

from mazemage import InputError

ODD_VALUES = [
    *(None, True, 0, 1, 2, 7, 8, 64, 99, 128, 400, -1, 0.5, 2**31, 2**63, 10**30, 1e308),
    *(float("nan"), float("-inf"), "", " ", "x", "1,000", "\0", "\x1b[2J", "\ud800", "~x/y", "."),
    *([], [[]], [None], [0, 0], [0] * 9, {}, {"": {}}, {"format": 2}),
]
_WORD = re.compile(r"[\w.]+")


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _mutate_data(data, chance):
    places = list(_places(data))
    (holder, key), (donor, donor_key) = chance.choices(places, k=2)
    match chance.randrange(4):
        case 0:
            del holder[key]
        case 1:
            holder[key] = donor[donor_key] if not isinstance(donor[donor_key], dict | list) else 1
        case 2 if isinstance(holder, list):
            holder[key:key] = [holder[key]] * chance.choice([1, 1, 7, 300])
        case _:
            holder[key] = chance.choice(ODD_VALUES)
    return json.dumps(data)


def _mutate_words(text, chance):
    for _ in range(chance.randint(1, 3)):
        words = list(_WORD.finditer(text))
        old = chance.choice(words)
        alike = [each[0] for each in words if each[0][0].isdigit() == old[0][0].isdigit()]
        text = text[: old.start()] + chance.choice(alike) + text[old.end() :]
    return text


def _mutate_bytes(content, chance):
    at = chance.randrange(len(content))
    odd = bytes([chance.choice(b"\0\t\n :-,[]{}&*!|>'\"#%@?\x85\xc3\xff0")])
    return content[:at] + chance.choice([odd + content[at:], odd + content[at + 1 :], b""])


def mutants(text, count):
    plain = json.dumps(yaml.safe_load(text))
    for seed in range(count):
        chance = random.Random(seed)
        match seed % 3:
            case 0:
                yield _mutate_data(json.loads(plain), chance).encode()
            case 1:
                yield _mutate_words(text, chance).encode()
            case 2:
                yield _mutate_bytes(text.encode(), chance)


def accepted_mutants(text, count, file, read):
    """Give what `read` makes of the mutants it accepts. The others must be cleanly refused."""
    for content in mutants(text, count):
        file.write_bytes(content)
        try:
            yield read(file)
        except InputError as error:
            lines = str(error).splitlines()
            assert 1 <= len(lines) <= 3, error
            assert all(line.isprintable() and len(line) < 900 for line in lines), error
            assert file.name in lines[0], error
