"""All that knows the operating system."""
