"""Bomberman: rules as data, maps, and the referee over the core."""
