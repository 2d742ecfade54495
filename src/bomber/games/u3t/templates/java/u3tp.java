// An Ultimate Tic-Tac-Toe engine that speaks u3tp. Print your own notes to System.err.
// It looks one move ahead. Ideas: search deeper, value the centre, use `setconstraint`'s time.
//
// A move is 9 * board + cell, both from 0. On the wire it is two digits from 1, such as 35.
import java.io.*;
import java.util.*;

public class Main {
    /** Returns -1 when the game is over. */
    static int choose(Position position) {
        int best = -1;
        double bestScore = -1e9;
        for (int move : position.legalMoves()) {
            double value = score(position, move) + Math.random();
            if (value > bestScore) {
                best = move;
                bestScore = value;
            }
        }
        return best;
    }

    static int score(Position position, int move) {
        Position after = position.play(move);
        int threat = 0;
        for (int reply : after.legalMoves()) threat = Math.max(threat, gain(after, reply));
        return 3 * gain(position, move) - 2 * threat;
    }

    /** 100 if the move wins the game, 1 if it wins a board, or else 0. */
    static int gain(Position position, int move) {
        char[] all = position.play(move).boards();
        if (Position.state(all) == position.mover) return 100;
        return all[move / 9] == position.mover ? 1 : 0;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Position position = new Position();
        for (String line; (line = input.readLine()) != null && !line.equals("quit"); ) {
            if (line.equals("u3tp")) {
                System.out.println("u3tpok");
            } else if (line.equals("clear")) {
                position = new Position();
            } else if (line.startsWith("move ")) {
                // Both sides' moves come this way, our own too: `go` does not play its move.
                position = position.play(9 * (line.charAt(5) - '1') + (line.charAt(6) - '1'));
            } else if (line.equals("go")) {
                int move = choose(position);
                System.out.print("bestmove ");
                System.out.println(move < 0 ? "none" : move / 9 * 10 + move % 9 + 11);
            }
            System.out.flush();
        }
    }
}

class Position {
    static final int[][] LINES = {
        {0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}
    };

    char[] cells = ".".repeat(81).toCharArray();
    int next = -1; // the board to play in, or -1 for any
    char mover = 'X';

    /** What nine marks come to: X or O for a line, = when full, or . when still open. */
    static char state(char[] nine) {
        for (int[] line : LINES) {
            char mark = nine[line[0]];
            boolean marked = mark == 'X' || mark == 'O';
            if (marked && mark == nine[line[1]] && mark == nine[line[2]]) return mark;
        }
        return new String(nine).contains(".") ? '.' : '=';
    }

    char[] boards() {
        char[] all = new char[9];
        for (int b = 0; b < 9; b++) all[b] = state(Arrays.copyOfRange(cells, 9 * b, 9 * b + 9));
        return all;
    }

    List<Integer> legalMoves() {
        char[] all = boards();
        if (state(all) != '.') return List.of();
        boolean anywhere = next < 0 || all[next] != '.';
        List<Integer> moves = new ArrayList<>();
        for (int move = 0; move < 81; move++) {
            boolean allowed = anywhere ? all[move / 9] == '.' : move / 9 == next;
            if (allowed && cells[move] == '.') moves.add(move);
        }
        return moves;
    }

    Position play(int move) {
        Position after = new Position();
        after.cells = cells.clone();
        after.cells[move] = mover;
        after.next = move % 9;
        after.mover = mover == 'X' ? 'O' : 'X';
        return after;
    }
}
