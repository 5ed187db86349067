"""The `conv` network: gated convolutions over any observation that is laid out over cells."""
