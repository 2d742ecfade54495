// The strategy: run from bombs, blow up rocks and rivals, and collect power-ups.
// Ideas: wait out a long fuse instead of running, trap a rival, plan for the closing walls.
#pragma once
#include <string>
#include <vector>

struct Bomb {
    int cell, radius;  // a radius counts the bomb's own cell
};

struct Game {
    // The rows joined, so cell = y * width + x, with a wall all round:
    // # wall, R rock, . ground, o bomb, * flame, b r k power-ups, ? fog, 1-4 players
    std::string board;
    int width = 0;
    char me = '1';  // our digit on the board
    int here = -1;  // the cell from which this move will start
    int radius = 0;
    bool can_bomb = true;
    std::vector<Bomb> bombs;

    int step(char move) const {
        return move == 'U' ? -width : move == 'D' ? width : move == 'L' ? -1 : move == 'R' ? 1 : 0;
    }
    bool is(int cell, const std::string& symbols) const {
        return symbols.find(board[cell]) != std::string::npos;
    }
};

using Cells = std::vector<bool>;  // a set, with a flag for each cell

const std::string DIRECTIONS = "UDLR";
const size_t ESCAPE_STEPS = 4;

// Adds the cells that a bomb would burn.
inline void add_blast(const Game& game, Bomb bomb, Cells& cells) {
    cells[bomb.cell] = true;
    for (char move : DIRECTIONS) {
        for (int reach = 1; reach < bomb.radius; reach++) {
            int next = bomb.cell + reach * game.step(move);
            if (game.is(next, "#?")) break;
            cells[next] = true;
            if (game.is(next, "R")) break;
        }
    }
}

// The moves to the nearest goal, such as "UUL". Empty if it is here, or if there is no way.
template <class Goal>
std::string route(const Game& game, int start, Cells avoided, Goal is_goal) {
    avoided[start] = true;
    for (Bomb bomb : game.bombs) avoided[bomb.cell] = true;
    std::vector<std::pair<int, std::string>> queue = {{start, ""}};
    for (size_t i = 0; i < queue.size(); i++) {
        auto [cell, moves] = queue[i];
        if (is_goal(cell)) return moves;
        for (char move : DIRECTIONS) {
            int next = cell + game.step(move);
            if (avoided[next] || !game.is(next, std::string(".brk") + game.me)) continue;
            avoided[next] = true;
            queue.push_back({next, moves + move});
        }
    }
    return "";
}

inline bool worth_a_bomb(const Game& game, int cell, const Cells& danger) {
    Cells hit(game.board.size());
    add_blast(game, {cell, game.radius}, hit);
    bool has_target = false;
    for (size_t other = 0; other < hit.size(); other++) {
        has_target |= hit[other] && game.is(other, "R1234") && game.board[other] != game.me;
    }
    if (!has_target) return false;
    std::string escape = route(game, cell, danger, [&](int other) { return !hit[other]; });
    return !escape.empty() && escape.size() <= ESCAPE_STEPS;
}

// Returns U, D, L, R, B for a bomb, or - to stay.
inline char choose(const Game& game) {
    Cells none(game.board.size()), danger = none;
    for (Bomb bomb : game.bombs) add_blast(game, bomb, danger);
    auto safe = [&](int cell) { return !danger[cell]; };
    auto wanted = [&](int at) { return game.is(at, "brk") || worth_a_bomb(game, at, danger); };
    if (danger[game.here]) return (route(game, game.here, none, safe) + '-')[0];
    if (game.can_bomb && worth_a_bomb(game, game.here, danger)) return 'B';
    return (route(game, game.here, danger, wanted) + '-')[0];
}
