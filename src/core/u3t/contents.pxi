# Ultimate Tic-Tac-Toe
