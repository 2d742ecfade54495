// Speaks START/STOP frames on stdin and stdout. Print your own notes to std::cerr.
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "bot.hpp"

// The full format lists players and bombs after the rows. The sample format has only the rows,
// with _ for ground and 5-8 for a player who stands on a bomb.
Game read_turn(const std::vector<std::string>& lines, int seat, int sample_radius) {
    Game game;
    int height = 0;
    std::sscanf(lines[0].c_str(), "%d %d", &game.width, &height);
    game.me = '0' + seat;
    game.radius = sample_radius;
    for (int y = 0; y < height; y++) game.board += lines[1 + y];
    for (int cell = 0; sample_radius && cell < game.width * height; cell++) {
        if (game.is(cell, "o5678")) game.bombs.push_back({cell, sample_radius});
        if (game.is(cell, "5678")) game.board[cell] -= 4;
        if (game.is(cell, "_")) game.board[cell] = '.';
        if (game.board[cell] == game.me) game.here = cell;
    }
    for (const std::string& line : lines) {
        int number, alive, x, y, bombs, max_bombs, radius;
        char pending;
        // PLAYER seat alive x y last_x last_y bombs max_bombs radius kick pending_move
        if (std::sscanf(line.c_str(), "PLAYER %d %d %d %d %*d %*d %d %d %d %*d %c", &number, &alive,
                        &x, &y, &bombs, &max_bombs, &radius, &pending) == 8 &&
            number == seat && alive) {
            game.here = y * game.width + x + game.step(pending);
            game.can_bomb = bombs < max_bombs;
            game.radius = radius;
        }
        // BOMB x y turns_left radius owner sliding
        if (std::sscanf(line.c_str(), "BOMB %d %d %*d %d", &x, &y, &radius) == 3) {
            game.bombs.push_back({y * game.width + x, radius});
        }
    }
    return game;
}

int main() {
    int seat = 0, sample_radius = 0;
    std::vector<std::string> body;
    for (std::string line; std::getline(std::cin, line);) {
        if (line.find("START") == 0) {
            body.clear();
        } else if (line == "STOP player") {
            seat = std::stoi(body[0]);
            // With `--reuse` the next game may follow. Forget the last one here.
            if (std::getenv("BOMBER_REUSE")) std::cout << "START ready\nSTOP ready" << std::endl;
        } else if (line.find("BOMB_RADIUS ") == 0) {
            sample_radius = std::stoi(line.substr(line.find(' '))) + 1;
        } else if (line.find("STOP turn") != 0) {
            body.push_back(line);
        } else if (body[0].find("WINNER") != 0) {
            Game game = read_turn(body, seat, sample_radius);
            char move = game.here < 0 ? '-' : choose(game);
            std::cout << "START action\n" << move << "\nSTOP action" << std::endl;  // endl flushes
        }
    }
}
