// Speaks START/STOP frames on stdin and stdout. Print your own notes to System.err.
import static java.lang.Integer.parseInt;

import java.io.*;
import java.util.*;

public class Main {
    // The full format lists players and bombs after the rows. The sample format has only the rows,
    // with _ for ground and 5-8 for a player who stands on a bomb.
    static Bot readTurn(List<String> lines, int seat, int sampleRadius) {
        Bot bot = new Bot();
        String[] size = lines.get(0).split(" ");
        bot.width = parseInt(size[0]);
        bot.board = String.join("", lines.subList(1, 1 + parseInt(size[1]))).toCharArray();
        bot.me = (char) ('0' + seat);
        bot.radius = sampleRadius;
        for (int cell = 0; sampleRadius > 0 && cell < bot.board.length; cell++) {
            if (bot.is(cell, "o5678")) bot.bombs.put(cell, sampleRadius);
            if (bot.is(cell, "5678")) bot.board[cell] -= 4;
            if (bot.is(cell, "_")) bot.board[cell] = '.';
            if (bot.board[cell] == bot.me) bot.here = cell;
        }
        for (String line : lines) {
            String[] words = line.split(" ");
            if (words[0].equals("PLAYER") && parseInt(words[1]) == seat && words[2].equals("1")) {
                // PLAYER seat alive x y lastX lastY bombs maxBombs radius kick pendingMove
                int shown = parseInt(words[4]) * bot.width + parseInt(words[3]);
                bot.here = shown + bot.step(words[11].charAt(0));
                bot.canBomb = parseInt(words[7]) < parseInt(words[8]);
                bot.radius = parseInt(words[9]);
            } else if (words[0].equals("BOMB")) {
                // BOMB x y turnsLeft radius owner sliding
                int cell = parseInt(words[2]) * bot.width + parseInt(words[1]);
                bot.bombs.put(cell, parseInt(words[4]));
            }
        }
        return bot;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        List<String> body = new ArrayList<>();
        int seat = 0, sampleRadius = 0;
        for (String line; (line = input.readLine()) != null; ) {
            if (line.startsWith("START")) {
                body.clear();
            } else if (line.equals("STOP player")) {
                seat = parseInt(body.get(0));
                // With `--reuse` the next game may follow. Forget the last one here.
                if (System.getenv("BOMBER_REUSE") != null) {
                    System.out.print("START ready\nSTOP ready\n");
                    System.out.flush();
                }
            } else if (line.startsWith("BOMB_RADIUS ")) {
                sampleRadius = parseInt(line.split(" ")[1]) + 1;
            } else if (!line.startsWith("STOP turn")) {
                body.add(line);
            } else if (!body.get(0).startsWith("WINNER")) {
                Bot bot = readTurn(body, seat, sampleRadius);
                char move = bot.here < 0 ? '-' : bot.choose();
                System.out.print("START action\n" + move + "\nSTOP action\n");
                System.out.flush();
            }
        }
    }
}
