"""What every game's options and fixed set-up have in common."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field

from mazemage.common.errors import plain_name
from mazemage.common.io.documents import Source
from mazemage.common.io.schema import Schema

MaxTurns = Annotated[int, Field(ge=1, le=1_000_000)]


class Options(Schema):
    """A game's options, with every default filled in."""

    players: int
    max_turns: MaxTurns

    @classmethod
    def implied(cls, data: Mapping[str, Any]) -> dict[str, Any]:
        """Give the defaults that follow from other options."""
        return {}

    def in_full(self) -> dict[str, Any]:
        """Give every option, JSON-ready, with any user's file written out."""
        return self.model_dump(mode="json", exclude_none=True)

    def in_brief(self) -> dict[str, Any]:
        """Give only the options that differ from their defaults."""
        full = self.in_full()
        fields = type(self).model_fields
        defaults = {name: field.default for name, field in fields.items()} | self.implied(full)
        return {name: value for name, value in full.items() if value != defaults[name]}

    def changed(self, changes: Mapping[str, Any], source: Source | None = None) -> Self:
        """Apply changes. What was only implied, as by a preset, is worked out again."""
        named = {plain_name(key): changes[key] for key in changes}
        return self.check(self.in_brief() | named, source)

    def without_hidden(self) -> Self:
        """Give the options as a fair agent may know them."""
        return self


class Setup(Schema):
    """The parts of a set-up that are given. Whatever is left out is drawn from the seed."""

    first: Annotated[int, Field(ge=0)] | None = None
    """The seat that moves first."""
