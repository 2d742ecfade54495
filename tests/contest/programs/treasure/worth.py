def of(chest):
    return int(chest)
