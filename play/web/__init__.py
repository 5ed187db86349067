"""The games in a browser: a small server, and the page under `static/`."""
