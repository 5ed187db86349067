"""The ways in which people save a file, none of which should change what it means."""

import json
import re

import yaml


def _as_json(text, **keywords):
    return json.dumps(yaml.safe_load(text), **keywords)


def _quoted_numbers(text):
    return re.sub(r"(?m)(?<=: )(\d+(\.\d+)?)(?=$|,|\})", r'"\1"', text)


FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "tab after a colon": lambda text: text.replace(": ", ":\t"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "  \n\n"),
    "no last line break": str.rstrip,
    "document markers": lambda text: f"---\n{text}...\n",
    "JSON": _as_json,
    "sorted JSON with tabs": lambda text: _as_json(text, indent="\t", sort_keys=True),
    "long JSON": lambda text: _as_json(text) + " " * 70_000,
    "block YAML": lambda text: yaml.safe_dump(yaml.safe_load(text)),
    "capital keys": lambda text: re.sub(r'\w+"?:', lambda key: key[0].upper(), text),
    "quoted numbers": _quoted_numbers,
    "yes and no": lambda text: text.replace(": true", ": Yes").replace(": false", ": no"),
    "decimal comma": lambda text: re.sub(r"(?m)(?<=: 0)\.(?=\d+$)", ",", text),
}


def save_as(form, text, folder):
    """Save the text in one of FORMS, under a name with a space and Cyrillic in it."""
    content, file = FORMS[form](text), folder / "мой файл.TXT"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file
