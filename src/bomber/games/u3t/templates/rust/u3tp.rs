//! An Ultimate Tic-Tac-Toe engine that speaks u3tp. Print your own notes with eprintln!.
//! It looks one move ahead. Ideas: search deeper, value the centre, use `setconstraint`'s time.
//!
//! A move is 9 * board + cell, both from 0. On the wire it is two digits from 1, such as 35.
use std::io::{self, Write};

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

fn choose(position: Position) -> Option<usize> {
    position.legal_moves().into_iter().max_by_key(|&mv| score(position, mv))
}

fn score(position: Position, mv: usize) -> i32 {
    let after = position.play(mv);
    let threat = after.legal_moves().into_iter().map(|reply| gain(after, reply)).max();
    3 * gain(position, mv) - 2 * threat.unwrap_or(0)
}

/// 100 if the move wins the game, 1 if it wins a board, or else 0.
fn gain(position: Position, mv: usize) -> i32 {
    let all = position.play(mv).boards();
    if state(&all) == position.mover {
        100
    } else {
        i32::from(all[mv / 9] == position.mover)
    }
}

/// What nine marks come to: X or O for a line, = when full, or . when still open.
fn state(nine: &[char]) -> char {
    for [a, b, c] in LINES {
        if "XO".contains(nine[a]) && nine[a] == nine[b] && nine[a] == nine[c] {
            return nine[a];
        }
    }
    if nine.contains(&'.') { '.' } else { '=' }
}

#[derive(Clone, Copy)]
struct Position {
    cells: [char; 81],
    /// The board that the last move names.
    next: Option<usize>,
    mover: char,
}

const START: Position = Position { cells: ['.'; 81], next: None, mover: 'X' };

impl Position {
    fn boards(&self) -> Vec<char> {
        self.cells.chunks(9).map(state).collect()
    }

    fn legal_moves(&self) -> Vec<usize> {
        let all = self.boards();
        if state(&all) != '.' {
            return vec![];
        }
        let allowed = |board: usize| match self.next {
            Some(next) if all[next] == '.' => board == next,
            _ => all[board] == '.',
        };
        (0..81).filter(|&mv| allowed(mv / 9) && self.cells[mv] == '.').collect()
    }

    fn play(mut self, mv: usize) -> Position {
        self.cells[mv] = self.mover;
        self.next = Some(mv % 9);
        self.mover = if self.mover == 'X' { 'O' } else { 'X' };
        self
    }
}

fn main() -> io::Result<()> {
    let mut position = START;
    for line in io::stdin().lines() {
        match line?.split_whitespace().collect::<Vec<_>>()[..] {
            ["u3tp"] => println!("u3tpok"),
            ["clear"] => position = START,
            // Both sides' moves come this way, our own too: `go` does not play its move.
            ["move", word] => {
                let digits: usize = word.parse().expect("a move");
                position = position.play(9 * (digits / 10 - 1) + digits % 10 - 1);
            }
            ["go"] => match choose(position) {
                Some(mv) => println!("bestmove {}{}", mv / 9 + 1, mv % 9 + 1),
                None => println!("bestmove none"),
            },
            ["quit"] => break,
            _ => {}
        }
        io::stdout().flush()?;
    }
    Ok(())
}
