// The strategy: run from bombs, blow up rocks and rivals, and collect power-ups.
// Ideas: wait out a long fuse instead of running, trap a rival, plan for the closing walls.
import java.util.*;
import java.util.function.IntPredicate;

class Bot {
    static final char[] DIRECTIONS = {'U', 'D', 'L', 'R'};
    static final int ESCAPE_STEPS = 4;

    // The rows joined, so cell = y * width + x, with a wall all round:
    // # wall, R rock, . ground, o bomb, * flame, b r k power-ups, ? fog, 1-4 players
    char[] board;
    int width;
    char me; // our digit on the board
    int here = -1; // the cell from which this move will start
    int radius; // counts the bomb's own cell
    boolean canBomb = true;
    final Map<Integer, Integer> bombs = new HashMap<>(); // from cell to radius

    /** Returns U, D, L, R, B for a bomb, or - to stay. */
    char choose() {
        Set<Integer> danger = new HashSet<>();
        bombs.forEach((cell, reach) -> danger.addAll(blast(cell, reach)));
        String moves;
        if (danger.contains(here)) {
            moves = route(here, Set.of(), cell -> !danger.contains(cell));
        } else if (canBomb && worthABomb(here, danger)) {
            return 'B';
        } else {
            moves = route(here, danger, cell -> is(cell, "brk") || worthABomb(cell, danger));
        }
        return moves.isEmpty() ? '-' : moves.charAt(0);
    }

    boolean worthABomb(int cell, Set<Integer> danger) {
        List<Integer> hit = blast(cell, radius);
        if (hit.stream().noneMatch(other -> is(other, "R1234") && board[other] != me)) return false;
        String escape = route(cell, danger, other -> !hit.contains(other));
        return !escape.isEmpty() && escape.length() <= ESCAPE_STEPS;
    }

    /** The cells that a bomb would burn. */
    List<Integer> blast(int cell, int bombRadius) {
        List<Integer> cells = new ArrayList<>(List.of(cell));
        for (char move : DIRECTIONS) {
            for (int reach = 1; reach < bombRadius; reach++) {
                int next = cell + reach * step(move);
                if (is(next, "#?")) break;
                cells.add(next);
                if (is(next, "R")) break;
            }
        }
        return cells;
    }

    /** The moves to the nearest goal, such as "UUL". Empty if it is here, or if there is no way. */
    String route(int start, Set<Integer> avoided, IntPredicate isGoal) {
        Map<Integer, String> routes = new HashMap<>(Map.of(start, ""));
        Queue<Integer> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) {
            int cell = queue.remove();
            if (isGoal.test(cell)) return routes.get(cell);
            for (char move : DIRECTIONS) {
                int next = cell + step(move);
                boolean open = (is(next, ".brk") || board[next] == me) && !bombs.containsKey(next);
                if (!open || avoided.contains(next) || routes.containsKey(next)) continue;
                routes.put(next, routes.get(cell) + move);
                queue.add(next);
            }
        }
        return "";
    }

    int step(char move) {
        return move == 'U' ? -width : move == 'D' ? width : move == 'L' ? -1 : move == 'R' ? 1 : 0;
    }

    boolean is(int cell, String symbols) {
        return symbols.indexOf(board[cell]) >= 0;
    }
}
