"""What the games share in drawing themselves. Only `canvas` loads Pillow."""
