"""Finds games by name."""

# The games' own subcommands, each with its module and its summary.
COMMANDS = {
    "serve-tcp": ("bomber.games.bomberman.commands.serve_tcp", "Serve Bomberman to bots over TCP."),
    "u3tp": ("bomber.games.u3t.commands.u3tp", "Be an Ultimate Tic-Tac-Toe engine."),
    "u3tp-engine": ("bomber.games.u3t.commands.u3tp", "The same as u3tp."),
}
