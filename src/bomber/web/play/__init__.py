"""Games in which a person has a seat."""
