// An Ultimate Tic-Tac-Toe engine that speaks u3tp. Print your own notes to std::cerr.
// It looks one move ahead. Ideas: search deeper, value the centre, use `setconstraint`'s time.
//
// A move is 9 * board + cell, both from 0. On the wire it is two digits from 1, such as 35.
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

const int LINES[8][3] = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6},
                         {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}};

// What nine marks come to: X or O for a line, = when full, or . when still open.
char state(const std::string& nine) {
    for (auto [a, b, c] : LINES) {
        bool marked = nine[a] == 'X' || nine[a] == 'O';
        if (marked && nine[a] == nine[b] && nine[a] == nine[c]) return nine[a];
    }
    return nine.find('.') == std::string::npos ? '=' : '.';
}

struct Position {
    std::string cells = std::string(81, '.');
    int next = -1;  // the board to play in, or -1 for any
    char mover = 'X';

    std::string boards() const {
        std::string all;
        for (int board = 0; board < 9; board++) all += state(cells.substr(9 * board, 9));
        return all;
    }

    std::vector<int> legal_moves() const {
        std::string all = boards();
        if (state(all) != '.') return {};
        bool anywhere = next < 0 || all[next] != '.';
        std::vector<int> moves;
        for (int move = 0; move < 81; move++) {
            bool allowed = anywhere ? all[move / 9] == '.' : move / 9 == next;
            if (allowed && cells[move] == '.') moves.push_back(move);
        }
        return moves;
    }

    Position play(int move) const {
        Position after = {cells, move % 9, mover == 'X' ? 'O' : 'X'};
        after.cells.at(move) = mover;
        return after;
    }
};

// 100 if the move wins the game, 1 if it wins a board, or else 0.
int gain(const Position& position, int move) {
    std::string all = position.play(move).boards();
    return state(all) == position.mover ? 100 : all[move / 9] == position.mover;
}

int score(const Position& position, int move) {
    Position after = position.play(move);
    int threat = 0;
    for (int reply : after.legal_moves()) threat = std::max(threat, gain(after, reply));
    return 3 * gain(position, move) - 2 * threat;
}

// Returns -1 when the game is over.
int choose(const Position& position) {
    int best = -1;
    double best_score = -1e9;
    for (int move : position.legal_moves()) {
        double value = score(position, move) + std::rand() / (RAND_MAX + 1.0);
        if (value > best_score) {
            best = move;
            best_score = value;
        }
    }
    return best;
}

int main() {
    Position position;
    for (std::string line; std::getline(std::cin, line) && line != "quit";) {
        if (line == "u3tp") {
            std::cout << "u3tpok" << std::endl;  // endl flushes
        } else if (line == "clear") {
            position = Position();  // with `--reuse`, this starts the next game
            std::srand(1);
        } else if (line.find("move ") == 0) {
            // Both sides' moves come this way, our own too: `go` does not play its move.
            position = position.play(9 * (line[5] - '1') + (line[6] - '1'));
        } else if (line == "go") {
            int move = choose(position);
            std::string name = move < 0 ? "none" : std::to_string(move / 9 * 10 + move % 9 + 11);
            std::cout << "bestmove " << name << std::endl;
        }
    }
}
