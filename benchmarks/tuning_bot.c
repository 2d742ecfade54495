/* A u3tp engine that looks one move ahead. Its arguments are ten weights; a won board is worth 1. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CENTRE_BOARD, LINE, PAIR, BLOCK, FREE, GIFT, CENTRE, CORNER, TO_CENTRE, TO_OWN_PAIR, WEIGHTS };

typedef struct { int marks[2][9], won[2], closed, mover, forced; } Position;

static const int LINES[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

/* The cells that would complete a line. */
static int finishers(int own, int taken) {
    int cells = 0;
    for (int i = 0; i < 8; i++)
        if (__builtin_popcount(own & LINES[i]) == 2)
            cells |= LINES[i] & ~taken;
    return cells;
}

static int threats(const Position *p, int side, int board) {
    return finishers(p->marks[side][board], p->marks[0][board] | p->marks[1][board]);
}

static void play(Position *p, int board, int cell) {
    int takes = threats(p, p->mover, board) >> cell & 1;
    p->marks[p->mover][board] |= 1 << cell;
    p->won[p->mover] |= takes << board;
    p->closed |= (takes || (p->marks[0][board] | p->marks[1][board]) == 0777) << board;
    p->forced = p->closed >> cell & 1 ? -1 : cell;
    p->mover = !p->mover;
}

static int may_play_in(const Position *p, int board) {
    return !(p->closed >> board & 1) && (p->forced < 0 || p->forced == board);
}

static double worth(const Position *p, int board, int cell, const double *w) {
    int own = p->mover, takes = threats(p, own, board) >> cell & 1, gives = 0;
    int lines = finishers(p->won[own], p->closed);
    if (takes && lines >> board & 1)
        return 1000;
    Position after = *p;
    play(&after, board, cell);
    for (int next = 0; next < 9; next++)
        gives |= (may_play_in(&after, next) && threats(&after, !own, next)) << next;
    int is_free = after.forced < 0;
    return -1000 * !!(gives & finishers(after.won[!own], after.closed)) + takes
        + w[CENTRE_BOARD] * (takes && board == 4)
        + w[LINE] * !!(finishers(after.won[own], after.closed) & ~lines)
        + w[PAIR] * (!takes && threats(&after, own, board) && !threats(p, own, board))
        + w[BLOCK] * (threats(p, !own, board) >> cell & 1)
        + w[FREE] * is_free
        + w[GIFT] * !!gives
        + w[CENTRE] * (cell == 4)
        + w[CORNER] * (0505 >> cell & 1)
        + w[TO_CENTRE] * (after.forced == 4)
        + w[TO_OWN_PAIR] * (!is_free && threats(&after, own, cell));
}

static int best_move(const Position *p, const double *weights) {
    unsigned noise = 1;
    for (int board = 0; board < 9; board++)
        noise = noise * 2654435761u + p->marks[0][board] * 512 + p->marks[1][board];
    int best = -1;
    double most = -1e9;
    for (int move = 0; move < 81; move++) {
        int board = move / 9, cell = move % 9;
        if (!may_play_in(p, board) || (p->marks[0][board] | p->marks[1][board]) >> cell & 1)
            continue;
        noise = noise * 1664525 + 1013904223;
        double value = worth(p, board, cell, weights) + (noise >> 16) / 65536.0 / 10;
        if (value > most)
            most = value, best = move;
    }
    return best;
}

int main(int count, char **words) {
    if (count != WEIGHTS + 1)
        return 2;
    double weights[WEIGHTS];
    for (int i = 0; i < WEIGHTS; i++)
        weights[i] = atof(words[i + 1]);
    Position position = {.forced = -1};
    char line[256];
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        if (!strcmp(line, "u3tp\n"))
            puts("u3tpok");
        else if (!strcmp(line, "position startpos\n"))
            position = (Position){.forced = -1};
        else if (!strncmp(line, "move ", 5))
            play(&position, line[5] - '1', line[6] - '1');
        else if (!strcmp(line, "go\n")) {
            int move = best_move(&position, weights);
            printf("bestmove %d%d\n", move / 9 + 1, move % 9 + 1);
        }
        fflush(stdout);
    }
}
