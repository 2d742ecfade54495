"""The u3tp engine: command state, time management and options."""
