"""Compiling, typed rows, random numbers and the batch loops. Only this package uses addresses."""
