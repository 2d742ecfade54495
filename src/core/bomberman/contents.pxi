# Bomberman
