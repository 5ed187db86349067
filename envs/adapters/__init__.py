"""The standard interfaces to the engine. They hold no rule."""
