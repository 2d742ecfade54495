"""The tools with which authors build their projects. Each module knows one of them."""
