"""`make test` hands whole files to its processes, in the order that is set here."""

# So that the run does not end with one process at work. The rest are a few seconds a file.
SLOWEST_FIRST = (
    *("docs", "soak", "entries", "training", "envs", "cli"),
    *("external", "match", "contest", "web", "system"),
)


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(places)))
