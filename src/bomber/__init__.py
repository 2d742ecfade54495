"""Write, test and rank game bots."""

__version__ = "0.1.0"
__all__ = ["__version__"]
