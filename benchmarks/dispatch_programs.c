/* The trivial programs of dispatch.py: `engine TURNS FILE` or `bot`.
   The engine writes its exchanges a second to FILE, so every dispatcher is timed alike. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char line[256];

/* Reads to the end of the next frame, whose STOP line is then in `line`. */
static int read_frame(void) {
    while (fgets(line, sizeof line, stdin))
        if (!strncmp(line, "STOP", 4)) return 1;
    return 0;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void engine(long turns, const char *report) {
    int seats = 0;
    double start = 0;
    if (!fgets(line, sizeof line, stdin) || scanf("%d", &seats) != 1) return;
    read_frame();
    fputs("START settings\nSIZE 1\nSTOP settings\n", stdout);
    for (long turn = 1; turn <= turns + 1; turn++) {
        if (turn == 2) start = now();
        if (turn == turns + 1) {
            FILE *file = fopen(report, "w");
            fprintf(file, "%f\n", (turns - 1) * seats / (now() - start));
            fclose(file);
        }
        for (int seat = 1; seat <= seats; seat++) {
            const char *body = turn <= turns ? "state" : "WINNER 1";
            printf("START turn %ld %d\n%s\nSTOP turn %ld %d\n", turn, seat, body, turn, seat);
            fflush(stdout);
            if (!read_frame()) return;
        }
    }
}

static void bot(void) {
    while (read_frame())
        if (!strncmp(line, "STOP turn", 9)) {
            fputs("START action\nU\nSTOP action\n", stdout);
            fflush(stdout);
        }
}

int main(int count, char **words) {
    if (count == 4 && !strcmp(words[1], "engine")) engine(atol(words[2]), words[3]);
    else bot();
    return 0;
}
