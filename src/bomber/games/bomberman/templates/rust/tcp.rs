//! Plays over TCP: ./bot HOST PORT [NAME TOKEN] [--stay].
//! Each update is a line of JSON, and gets one line back.
mod bot;

use bot::{step, Game};
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let (_, rest) = text.split_once(before).expect(before);
    rest.split_once(after).expect(after).0
}

fn symbol(cell: &str) -> char {
    match between(cell, ":\"", "\"") {
        "Wall" => '#',
        "Rock" => 'R',
        "Ground" => '.',
        "Bomb" => 'o',
        "Flame" => '*',
        "PowerUp(Bomb)" => 'b',
        "PowerUp(Radius)" => 'r',
        "PowerUp(Kick)" => 'k',
        name => name.strip_prefix('p').and_then(|digit| digit.parse().ok()).unwrap_or('?'),
    }
}

/// The Board is a list of columns: [[{"Name":"Wall"},...],...]. Returns the cells and the width.
fn read_board(update: &str) -> (Vec<char>, usize) {
    let texts = between(update, "[[", "]]").split("],[");
    let columns: Vec<Vec<char>> = texts.map(|text| text.split(',').map(symbol).collect()).collect();
    let rows = (0..columns[0].len()).map(|y| columns.iter().map(move |column| column[y]));
    (rows.flatten().collect(), columns.len())
}

struct Memory {
    last_move: char,
    /// Our bomb, for as long as we stand on it and hide it.
    planted: Option<usize>,
}

const FRESH: Memory = Memory { last_move: '-', planted: None };

fn play(update: &str, memory: &mut Memory) -> char {
    let field = |key: &str| between(update, &format!("\"{key}\":"), ",");
    let number = |key: &str| field(key).parse::<usize>().expect(key);
    if field("Alive") != "true" {
        return '-';
    }
    let (board, width) = read_board(update);
    let shown = number("Y") * width + number("X");
    // Turn 0 is repeated until the table is full, and the answers to it are dropped.
    if number("Turn") == 0 {
        *memory = FRESH;
    }
    memory.planted = (memory.last_move == 'B' || memory.planted == Some(shown)).then_some(shown);
    // Under the classic rules, our last move shows only in the next update.
    let delayed = !update.contains("\"delayed_moves\":false");
    let here = if delayed { step(shown, memory.last_move, width) } else { shown };
    let me = symbol(between(update, "\"Name\"", ","));
    let (radius, can_bomb) = (number("MaxRadius"), number("Bombs") < number("MaxBomb"));
    let cells = (0..board.len()).filter(|&cell| board[cell] == 'o').chain(memory.planted);
    let bombs = cells.map(|cell| (cell, radius)).collect();
    memory.last_move = Game { board, width, me, here, radius, can_bomb, bombs }.choose();
    memory.last_move
}

/// Returns whether there was a game.
fn play_game(words: &[String]) -> io::Result<bool> {
    let host = words.first().map_or("127.0.0.1", String::as_str);
    let port = words.get(1).map_or(40000, |word| word.parse().expect("a port"));
    let server = TcpStream::connect((host, port))?;
    server.set_nodelay(true)?;
    if let [_, _, name, token] = words {
        (&server).write_all(format!("join {name} {token}\n").as_bytes())?;
    }
    let (mut memory, mut played) = (FRESH, false);
    for line in BufReader::new(&server).lines() {
        let line = line?;
        if !line.ends_with('}') {
            continue;
        }
        if line.starts_with("{\"Error\"") {
            return Err(io::Error::new(io::ErrorKind::Other, line));
        }
        let answer = match play(&line, &mut memory) {
            'U' => "up\n",
            'D' => "down\n",
            'L' => "left\n",
            'R' => "right\n",
            'B' => "bomb\n",
            _ => "\n",
        };
        (&server).write_all(answer.as_bytes())?;
        played = true;
    }
    Ok(played)
}

fn main() -> io::Result<()> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    if words.last().map_or(true, |word| word != "--stay") {
        return play_game(&words).map(drop);
    }
    words.pop();
    loop {
        match play_game(&words) {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => eprintln!("{error}"),
        }
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
}
