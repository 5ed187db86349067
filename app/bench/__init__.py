"""Measures the environments' speed, memory and start-up."""
