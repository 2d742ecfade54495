/* The trivial programs of dispatch.py: `engine TURNS FILE`, `bot`, or `relay CONFIG`.
   The engine writes its exchanges a second to FILE, so every dispatcher is timed alike. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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

struct program { int input, output; };

static struct program start(const char *command) {
    int input[2], output[2];
    if (pipe(input) || pipe(output)) exit(1);
    if (!fork()) {
        dup2(input[0], 0);
        dup2(output[1], 1);
        execlp("sh", "sh", "-c", command, NULL);
    }
    return (struct program){input[1], output[0]};
}

/* Waits as a host with deadlines must, and gives the one line of the frame's body. */
static char *receive(struct program from) {
    static char frame[256];
    poll(&(struct pollfd){from.output, POLLIN}, 1, 1000);
    long size = read(from.output, frame, sizeof frame - 1);
    if (size <= 0) exit(0);
    frame[size] = 0;
    char *last = strstr(frame, "START turn");
    strtok(last ? last : frame, "\n");
    return strtok(NULL, "\n");
}

static void tell(struct program to, const char *label, const char *body) {
    if (write(to.input, line, sprintf(line, "START %s\n%s\nSTOP %s\n", label, body, label)) < 0) exit(0);
}

/* The floor: what dispatch_relay.py does, for two bots, with no interpreter. */
static void relay(const char *path) {
    FILE *config = fopen(path, "r");
    struct program programs[3];
    char label[64];
    for (int i = 0; i < 3; i++) programs[i] = start(fgets(line, sizeof line, config));
    tell(programs[0], "players", "2");
    for (long turn = 1;; turn++)
        for (int seat = 1; seat <= 2; seat++) {
            tell(programs[seat], "turn", receive(programs[0]));
            sprintf(label, "action %ld %d", turn, seat);
            tell(programs[0], label, receive(programs[seat]));
        }
}

int main(int count, char **words) {
    if (count == 4 && !strcmp(words[1], "engine")) engine(atol(words[2]), words[3]);
    else if (count == 3) relay(words[2]);
    else bot();
    return 0;
}
