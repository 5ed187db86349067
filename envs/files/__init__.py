"""Reading what users wrote, and writing without losing anything."""
