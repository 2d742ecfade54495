"""The TCP lobby."""
