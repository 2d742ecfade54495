/* A u3tp engine that answers at once with a random legal move, for arena_move_cost.py. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int marks[2][9], closed[9], mover, forced = -1;

static void play(int board, int cell) {
    static const int lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    int own = marks[mover][board] |= 1 << cell;
    closed[board] = (own | marks[!mover][board]) == 0777;
    for (int i = 0; i < 8; i++)
        closed[board] |= (own & lines[i]) == lines[i];
    forced = closed[cell] ? -1 : cell;
    mover = !mover;
}

static void start_anew(void) {
    memset(marks, 0, sizeof marks);
    memset(closed, 0, sizeof closed);
    mover = 0, forced = -1;
}

static void go(void) {
    int board, cell;
    do {
        board = forced < 0 ? rand() % 9 : forced;
        cell = rand() % 9;
    } while (closed[board] || (marks[0][board] | marks[1][board]) >> cell & 1);
    /* fastchess's random mover sends one info line with each move too. */
    printf("info depth 1 score 0 line %d%d\nbestmove %d%d\n", board + 1, cell + 1, board + 1, cell + 1);
}

int main(void) {
    char line[256];
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        if (!strcmp(line, "u3tp\n"))
            puts("u3tpok");
        else if (!strcmp(line, "position startpos\n"))
            start_anew();
        else if (!strncmp(line, "move ", 5))
            play(line[5] - '1', line[6] - '1');
        else if (!strcmp(line, "go\n"))
            go();
        fflush(stdout);
    }
}
