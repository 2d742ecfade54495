"""The one match loop, with its clock, its result and its child processes."""
