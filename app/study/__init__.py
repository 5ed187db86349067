"""The public functions of a study. The commands of the same names call them."""
