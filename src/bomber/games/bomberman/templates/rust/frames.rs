//! Speaks START/STOP frames on stdin and stdout. Print your own notes with eprintln!.
mod bot;

use bot::{step, Game};
use std::io::{self, Write};

fn number(line: &str, index: usize) -> usize {
    line.split(' ').nth(index).and_then(|word| word.parse().ok()).expect("a number")
}

/// The full format lists players and bombs after the rows. The sample format has only the rows,
/// with _ for ground and 5-8 for a player who stands on a bomb. Returns None once we are dead.
fn read_turn(lines: &[String], me: char, sample_radius: usize) -> Option<Game> {
    let (width, height) = (number(&lines[0], 0), number(&lines[0], 1));
    let mut board: Vec<char> = lines[1..=height].concat().chars().collect();
    let (mut here, mut radius, mut can_bomb, mut bombs) = (None, sample_radius, true, vec![]);
    if sample_radius > 0 {
        for (cell, symbol) in board.iter_mut().enumerate() {
            if "o5678".contains(*symbol) {
                bombs.push((cell, radius));
            }
            if let Some(index) = "_5678".find(*symbol) {
                *symbol = ['.', '1', '2', '3', '4'][index];
            }
        }
        here = board.iter().position(|&symbol| symbol == me);
    }
    for line in &lines[height + 1..] {
        if line.starts_with(&format!("PLAYER {me} 1 ")) {
            // PLAYER seat alive x y last_x last_y bombs max_bombs radius kick pending_move
            let shown = number(line, 4) * width + number(line, 3);
            here = Some(step(shown, line.split(' ').nth(11)?.parse().ok()?, width));
            can_bomb = number(line, 7) < number(line, 8);
            radius = number(line, 9);
        } else if line.starts_with("BOMB ") {
            // BOMB x y turns_left radius owner sliding
            bombs.push((number(line, 2) * width + number(line, 1), number(line, 4)));
        }
    }
    Some(Game { board, width, me, here: here?, radius, can_bomb, bombs })
}

fn main() -> io::Result<()> {
    let (mut me, mut sample_radius) = ('1', 0);
    let mut body: Vec<String> = vec![];
    for line in io::stdin().lines() {
        let line = line?;
        if line.starts_with("START") {
            body.clear();
        } else if line == "STOP player" {
            me = body[0].parse().expect("a seat");
            // With `--reuse` the next game may follow. Forget the last one here.
            if std::env::var_os("BOMBER_REUSE").is_some() {
                println!("START ready\nSTOP ready");
                io::stdout().flush()?;
            }
        } else if line.starts_with("BOMB_RADIUS ") {
            sample_radius = number(&line, 1) + 1;
        } else if !line.starts_with("STOP turn") {
            body.push(line);
        } else if !body[0].starts_with("WINNER") {
            let action = read_turn(&body, me, sample_radius).map_or('-', |game| game.choose());
            println!("START action\n{action}\nSTOP action");
            io::stdout().flush()?;
        }
    }
    Ok(())
}
