"""Bomberman: its rules, referee, bots, wires, server, client, page and starters."""
