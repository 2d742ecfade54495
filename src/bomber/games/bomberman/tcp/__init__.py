"""The host's end of the bombertcp wire."""
