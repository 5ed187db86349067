"""Results for people and for other tools: a page, plots, CSV and JSON."""
