"""From a config to a trained bot."""
