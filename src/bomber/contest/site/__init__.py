"""What a league keeps for its site: people, deadlines, uploads and practice games.

The web server and the run are two processes, and tell each other all through this database.
"""
