"""Ultimate Tic-Tac-Toe: its referee, bots, wires, engine, client, page and starters."""
