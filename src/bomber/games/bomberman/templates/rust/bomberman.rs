//! The strategy: run from bombs, blow up rocks and rivals, and collect power-ups.
//! Ideas: wait out a long fuse instead of running, trap a rival, plan for the closing walls.
use std::collections::VecDeque;

const DIRECTIONS: [char; 4] = ['U', 'D', 'L', 'R'];
const ESCAPE_STEPS: usize = 4;

pub struct Game {
    /// The rows joined, so cell = y * width + x, with a wall all round:
    /// # wall, R rock, . ground, o bomb, * flame, b r k power-ups, ? fog, 1-4 players
    pub board: Vec<char>,
    pub width: usize,
    /// Our digit on the board.
    pub me: char,
    /// The cell from which this move will start.
    pub here: usize,
    /// Counts the bomb's own cell.
    pub radius: usize,
    pub can_bomb: bool,
    /// The cell and the radius of each.
    pub bombs: Vec<(usize, usize)>,
}

pub fn step(cell: usize, direction: char, width: usize) -> usize {
    match direction {
        'U' => cell - width,
        'D' => cell + width,
        'L' => cell - 1,
        'R' => cell + 1,
        _ => cell,
    }
}

impl Game {
    /// Returns U, D, L, R, B for a bomb, or - to stay.
    pub fn choose(&self) -> char {
        let blasts = self.bombs.iter().map(|&(cell, radius)| self.blast(cell, radius));
        let danger: Vec<usize> = blasts.flatten().collect();
        let moves = if danger.contains(&self.here) {
            self.route(self.here, &[], &|cell| !danger.contains(&cell))
        } else if self.can_bomb && self.worth_a_bomb(self.here, &danger) {
            return 'B';
        } else {
            let wanted = |cell| self.is(cell, "brk") || self.worth_a_bomb(cell, &danger);
            self.route(self.here, &danger, &wanted)
        };
        moves.and_then(|moves| moves.chars().next()).unwrap_or('-')
    }

    fn worth_a_bomb(&self, cell: usize, danger: &[usize]) -> bool {
        let hit = self.blast(cell, self.radius);
        if !hit.iter().any(|&other| self.is(other, "R1234") && self.board[other] != self.me) {
            return false;
        }
        let escape = self.route(cell, danger, &|other| !hit.contains(&other));
        escape.is_some_and(|moves| moves.len() <= ESCAPE_STEPS)
    }

    /// The cells that a bomb would burn.
    fn blast(&self, cell: usize, radius: usize) -> Vec<usize> {
        let mut cells = vec![cell];
        for direction in DIRECTIONS {
            let mut next = cell;
            for _ in 1..radius {
                next = step(next, direction, self.width);
                if self.is(next, "#?") {
                    break;
                }
                cells.push(next);
                if self.is(next, "R") {
                    break;
                }
            }
        }
        cells
    }

    /// The moves to the nearest goal, such as "UUL".
    fn route(&self, start: usize, avoid: &[usize], goal: &dyn Fn(usize) -> bool) -> Option<String> {
        let mut seen = vec![false; self.board.len()];
        seen[start] = true;
        for &cell in avoid.iter().chain(self.bombs.iter().map(|(cell, _)| cell)) {
            seen[cell] = true;
        }
        let mut queue = VecDeque::from([(start, String::new())]);
        while let Some((cell, moves)) = queue.pop_front() {
            if goal(cell) {
                return Some(moves);
            }
            for direction in DIRECTIONS {
                let next = step(cell, direction, self.width);
                if !seen[next] && (self.is(next, ".brk") || self.board[next] == self.me) {
                    seen[next] = true;
                    queue.push_back((next, format!("{moves}{direction}")));
                }
            }
        }
        None
    }

    fn is(&self, cell: usize, symbols: &str) -> bool {
        symbols.contains(self.board[cell])
    }
}
