import runpy
from pathlib import Path

import mazemage
import mazemage.train

SCRIPT = Path(__file__).parents[2] / "docs" / "api.py"
WRITTEN = SCRIPT.with_suffix(".md").read_text(encoding="utf-8")


def test_the_api_page_is_current():
    assert runpy.run_path(str(SCRIPT))["page"]() == WRITTEN, "run: python docs/api.py"


def test_every_public_name_and_every_member_of_a_game_is_described():
    for name in (*mazemage.__all__, *mazemage.train.__all__):
        assert f"### `{name}`" in WRITTEN
    for name in dir(mazemage.Game):
        assert name.startswith("_") or f"| `{name}(" in WRITTEN or f"| `{name}` |" in WRITTEN
