# A position as Python sees it.

cimport cython
from cpython.number cimport PyNumber_Index
from libc.string cimport memset


cdef inline int grid_index(int board, int cell) noexcept nogil:
    """Where a cell stands in the text, which runs row by row across the whole grid."""
    return (board // 3 * 3 + cell // 3) * 9 + board % 3 * 3 + cell % 3


@cython.final
cdef class U3t:
    cdef U3tBoard game

    def __cinit__(self):
        self.game.forced = FREE
        self.game.state = GOING

    def __init__(self, bint codingame=False):
        self.game.codingame = codingame

    @staticmethod
    def from_text(str text not None, bint codingame=False):
        cdef U3t position = U3t(codingame)
        cdef U3tBoard* game = &position.game
        cdef int move, index
        if len(text) != 82:
            raise ValueError(f"a position has 82 characters, not {len(text)}")
        for move in range(81):
            index = grid_index(BOARD_OF[move], CELL_OF[move])
            if text[index] not in ".XO":
                raise ValueError(f"character {index + 1} is {text[index]!r}, not '.', 'X' or 'O'")
            if text[index] != ".":
                game.marks[<int>(text[index] == "O")][BOARD_OF[move]] |= 1 << CELL_OF[move]
        if text[81] not in "123456789-":
            raise ValueError(f"the last character is {text[81]!r}, not a board from 1 to 9 or '-'")
        game.forced = "123456789-".index(text[81])
        crosses, noughts = text.count("X"), text.count("O")
        if crosses - noughts not in (0, 1):
            raise ValueError(
                f"X has {crosses} marks and O has {noughts}; X must have as many or one more"
            )
        game.side = crosses - noughts
        u3t_settle(game)
        check_can_arise(game)
        return position

    def text(self):
        cdef char grid[82]
        cdef int move, side
        memset(grid, c".", 81)
        for move in range(81):
            for side in range(2):
                if self.game.marks[side][BOARD_OF[move]] >> CELL_OF[move] & 1:
                    grid[grid_index(BOARD_OF[move], CELL_OF[move])] = c"O" if side else c"X"
        grid[81] = c"-" if self.game.forced == FREE else c"1" + self.game.forced
        return grid[:82].decode("ascii")

    def some_history(self):
        return moves_leading_to(&self.game, 81 - self.text()[:81].count("."))

    def boards(self):
        cdef U3tBoard* game = &self.game
        cdef int board
        return "".join([
            ".=XO"[
                (game.closed >> board & 1)
                + (game.won[0] >> board & 1)
                + 2 * (game.won[1] >> board & 1)
            ]
            for board in range(9)
        ])

    def copy(self):
        cdef U3t twin = U3t.__new__(U3t)
        twin.game = self.game
        return twin

    def legal_moves(self):
        cdef uint8_t moves[81]
        return [moves[index] for index in range(u3t_moves(&self.game, moves))]

    def play(self, move):
        move = PyNumber_Index(move)
        if not 0 <= move <= 80:
            raise ValueError(f"a move is a number from 0 to 80, not {move}")
        cdef unsigned index = move
        cdef unsigned board = BOARD_OF[index], cell = CELL_OF[index]
        self.check_going()
        if self.game.forced != FREE and board != self.game.forced:
            raise ValueError(f"the move must be in board {self.game.forced + 1}")
        if self.game.closed >> board & 1:
            raise ValueError(f"board {board + 1} is closed")
        if not empty_cells(&self.game, board) >> cell & 1:
            raise ValueError(f"cell {cell + 1} of board {board + 1} is taken")
        u3t_play(&self.game, board, cell)

    def random_move(self, Random rng not None):
        cdef unsigned board, cell
        self.check_going()
        board, cell = u3t_random_move(&self.game, &rng.state)
        return board * 9 + cell

    def playouts(self, uint64_t count, Random rng not None):
        cdef uint64_t tally[3]
        cdef uint64_t state = rng.state, _
        cdef U3tBoard start = self.game, game
        cdef unsigned board, cell
        memset(tally, 0, sizeof(tally))
        with nogil:
            for _ in range(count):
                game = start
                while game.state == GOING:
                    board, cell = u3t_random_move(&game, &state)
                    u3t_play(&game, board, cell)
                tally[game.state] += 1
        rng.state = state
        return tally[<int>X_WON], tally[<int>O_WON], tally[<int>DRAWN]

    def perft(self, int depth):
        cdef U3tBoard game = self.game
        cdef uint64_t total
        if depth < 0:
            raise ValueError("the depth must be 0 or more")
        with nogil:
            total = u3t_perft(&game, depth)
        return total

    cdef int check_going(self) except -1:
        if self.game.state != GOING:
            raise ValueError("the game is over")
        return 0

    @property
    def to_move(self):
        return self.game.side

    @property
    def forced(self):
        return -1 if self.game.forced == FREE else self.game.forced

    @property
    def result(self):
        return (1, -1, 0, None)[self.game.state]

    @property
    def key(self):
        return u3t_key(&self.game)

    @property
    def codingame(self):
        return <bint>self.game.codingame
