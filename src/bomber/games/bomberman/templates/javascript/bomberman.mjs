// The strategy: run from bombs, blow up rocks and rivals, and collect power-ups.
// Ideas: wait out a long fuse instead of running, trap a rival, plan for the closing walls.
//
// game.board   the rows joined, so cell = y * width + x, with a wall all round:
//              # wall, R rock, . ground, o bomb, * flame, b r k power-ups, ? fog, 1-4 players
// game.me      our digit on the board
// game.here    the cell from which this move will start
// game.bombs   [{ cell, radius }], where a radius counts the bomb's own cell
// game.width, game.radius, game.canBomb

const ESCAPE_STEPS = 4;

export function steps(width) {
  return { U: -width, D: width, L: -1, R: 1 };
}

// Returns U, D, L, R, B for a bomb, or - to stay.
export function choose(game) {
  const danger = new Set(game.bombs.flatMap((bomb) => blast(game, bomb.cell, bomb.radius)));
  if (danger.has(game.here)) {
    return route(game, game.here, new Set(), (cell) => !danger.has(cell))?.[0] ?? "-";
  }
  const wanted = (cell) => "brk".includes(game.board[cell]) || worthABomb(game, cell, danger);
  if (game.canBomb && worthABomb(game, game.here, danger)) return "B";
  return route(game, game.here, danger, wanted)?.[0] ?? "-";
}

function worthABomb(game, cell, danger) {
  const hit = blast(game, cell, game.radius);
  const isTarget = (symbol) => "R1234".includes(symbol) && symbol !== game.me;
  if (!hit.some((other) => isTarget(game.board[other]))) return false;
  const escape = route(game, cell, danger, (other) => !hit.includes(other));
  return escape !== null && escape.length <= ESCAPE_STEPS;
}

// The cells that a bomb would burn.
function blast(game, cell, radius) {
  const cells = [cell];
  for (const step of Object.values(steps(game.width))) {
    for (let reach = 1; reach < radius; reach++) {
      const next = cell + reach * step;
      if ("#?".includes(game.board[next])) break;
      cells.push(next);
      if (game.board[next] === "R") break;
    }
  }
  return cells;
}

// The moves to the nearest goal, such as "UUL", or null if there is no way.
function route(game, start, avoided, isGoal) {
  const seen = new Set([start, ...avoided, ...game.bombs.map((bomb) => bomb.cell)]);
  const queue = [[start, ""]];
  for (const [cell, moves] of queue) {
    if (isGoal(cell)) return moves;
    for (const [move, step] of Object.entries(steps(game.width))) {
      const next = cell + step;
      if (seen.has(next) || !(".brk" + game.me).includes(game.board[next])) continue;
      seen.add(next);
      queue.push([next, moves + move]);
    }
  }
  return null;
}
