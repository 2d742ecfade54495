// Plays over TCP: ./bot HOST PORT [NAME TOKEN] [--stay].
// Each update is a line of JSON, and gets one line back.
#ifdef _WIN32
#define NOMINMAX
#define NOGDI
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>
#define closesocket close
#endif

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <thread>

#include "bot.hpp"

const std::map<char, const char*> WORDS = {
    {'U', "up"}, {'D', "down"}, {'L', "left"}, {'R', "right"}, {'B', "bomb"}, {'-', ""}};
const std::map<std::string, char> SYMBOLS = {
    {"Wall", '#'}, {"Rock", 'R'}, {"Ground", '.'}, {"Bomb", 'o'}, {"Flame", '*'},
    {"p1", '1'}, {"p2", '2'}, {"p3", '3'}, {"p4", '4'},
    {"PowerUp(Bomb)", 'b'}, {"PowerUp(Radius)", 'r'}, {"PowerUp(Kick)", 'k'}};

// The text that follows the first "key": in the update.
const char* field(const std::string& update, const std::string& key) {
    return update.c_str() + update.find('"' + key + "\":") + key.size() + 3;
}

// The Board is a list of columns: [[{"Name":"Wall"},...],...].
void read_board(const std::string& update, Game& game) {
    std::vector<std::string> columns;
    for (size_t at = update.find("[[") + 1, end = update.find("]]"); at < end; at++) {
        if (update[at] == '[') columns.emplace_back();
        if (update[at] != ':') continue;
        auto symbol = SYMBOLS.find(update.substr(at + 2, update.find('"', at + 2) - at - 2));
        columns.back() += symbol == SYMBOLS.end() ? '?' : symbol->second;
    }
    game.width = columns.size();
    for (size_t y = 0; y < columns[0].size(); y++) {
        for (const std::string& column : columns) game.board += column[y];
    }
}

char last_move = '-';
int planted = -1;  // our bomb, for as long as we stand on it and hide it

const char* play(const std::string& update) {
    auto number = [&](const char* key) { return std::atoi(field(update, key)); };
    Game game;
    read_board(update, game);
    int shown = number("Y") * game.width + number("X");
    // Turn 0 is repeated until the table is full, and the answers to it are dropped.
    if (number("Turn") == 0) last_move = '-';
    if (number("Turn") == 0 || planted != shown) planted = -1;
    if (last_move == 'B') planted = shown;
    // Under the classic rules, our last move shows only in the next update.
    bool delayed = update.find("\"delayed_moves\":false") == std::string::npos;
    game.here = shown + (delayed ? game.step(last_move) : 0);
    game.me = field(update, "Name")[2];  // of "p1"
    game.radius = number("MaxRadius");
    game.can_bomb = number("Bombs") < number("MaxBomb");
    for (int cell = 0; cell < int(game.board.size()); cell++) {
        if (game.board[cell] == 'o' || cell == planted) game.bombs.push_back({cell, game.radius});
    }
    last_move = *field(update, "Alive") == 't' ? choose(game) : '-';
    return WORDS.at(last_move);
}

int connect_to(const char* host, const char* port) {
    addrinfo wanted{}, *all = nullptr;
    wanted.ai_socktype = SOCK_STREAM;
    if (getaddrinfo(host, port, &wanted, &all) != 0) return -1;
    int server = -1, on = 1;
    for (addrinfo* found = all; found && server < 0; found = found->ai_next) {
        server = socket(found->ai_family, SOCK_STREAM, 0);
        setsockopt(server, IPPROTO_TCP, TCP_NODELAY, (const char*)&on, sizeof on);
        if (connect(server, found->ai_addr, found->ai_addrlen) != 0) {
            closesocket(server);
            server = -1;
        }
    }
    freeaddrinfo(all);
    return server;
}

void send_line(int server, const std::string& text) {
    send(server, (text + "\n").c_str(), text.size() + 1, 0);
}

// Returns whether there was a game.
bool play_game(int argc, char** argv) {
    const char *host = argc > 1 ? argv[1] : "127.0.0.1", *port = argc > 2 ? argv[2] : "40000";
    int server = connect_to(host, port);
    if (server < 0) {
        std::fprintf(stderr, "cannot connect to %s:%s\n", host, port);
        return false;
    }
    if (argc > 4) send_line(server, std::string("join ") + argv[3] + " " + argv[4]);
    std::string input;
    char part[65536];
    bool played = false;
    for (int count; (count = recv(server, part, sizeof part, 0)) > 0;) {
        input.append(part, count);
        for (size_t end; (end = input.find('\n')) != std::string::npos; input.erase(0, end + 1)) {
            std::string line = input.substr(0, end + 1);
            if (line.compare(0, 8, "{\"Error\"") == 0) {
                std::fputs(line.c_str(), stderr);
            } else if (line[0] == '{') {
                send_line(server, play(line));
                played = true;
            }
        }
    }
    closesocket(server);
    return played;
}

int main(int argc, char** argv) {
#ifdef _WIN32
    WSADATA sockets;
    WSAStartup(MAKEWORD(2, 2), &sockets);
#else
    std::signal(SIGPIPE, SIG_IGN);  // the server may close before our last answer
#endif
    if (std::strcmp(argv[argc - 1], "--stay") != 0) return play_game(argc, argv) ? 0 : 1;
    while (true) {
        if (!play_game(argc - 1, argv)) std::this_thread::sleep_for(std::chrono::seconds(1));
    }
}
