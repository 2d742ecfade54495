# Ultimate Tic-Tac-Toe

include "board.pxi"
include "retrace.pxi"
include "position.pxi"
