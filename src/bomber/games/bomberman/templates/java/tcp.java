// Plays over TCP: java Main HOST PORT [NAME TOKEN] [--stay].
// Each update is a line of JSON, and gets one line back.
import java.io.*;
import java.net.Socket;
import java.util.*;

public class Main {
    static final Map<Character, String> WORDS =
            Map.of('U', "up", 'D', "down", 'L', "left", 'R', "right", 'B', "bomb", '-', "");
    static final List<String> NAMES = List.of(
            "Wall", "Rock", "Ground", "Bomb", "Flame", "p1", "p2", "p3", "p4",
            "PowerUp(Bomb)", "PowerUp(Radius)", "PowerUp(Kick)");
    static final String SYMBOLS = "#R.o*1234brk"; // in the order of NAMES

    static char lastMove = '-';
    static int planted = -1; // our bomb, for as long as we stand on it and hide it

    /** The value of the first "key" in the update. */
    static String field(String update, String key) {
        int start = update.indexOf('"' + key + "\":") + key.length() + 3;
        return update.substring(start, update.indexOf(',', start));
    }

    static int number(String update, String key) {
        return Integer.parseInt(field(update, key));
    }

    /** The Board is a list of columns: [[{"Name":"Wall"},...],...]. */
    static void readBoard(String update, Bot bot) {
        String[] columns = update.substring(update.indexOf("[["), update.indexOf("]]")).split("]");
        bot.width = columns.length;
        bot.board = new char[bot.width * columns[0].split("}").length];
        for (int x = 0; x < bot.width; x++) {
            String[] cells = columns[x].split("}");
            for (int y = 0; y < cells.length; y++) {
                int known = NAMES.indexOf(cells[y].split("\"")[3]);
                bot.board[y * bot.width + x] = known < 0 ? '?' : SYMBOLS.charAt(known);
            }
        }
    }

    static String play(String update) {
        Bot bot = new Bot();
        readBoard(update, bot);
        int shown = number(update, "Y") * bot.width + number(update, "X");
        // Turn 0 is repeated until the table is full, and the answers to it are dropped.
        if (number(update, "Turn") == 0) lastMove = '-';
        if (number(update, "Turn") == 0 || planted != shown) planted = -1;
        if (lastMove == 'B') planted = shown;
        // Under the classic rules, our last move shows only in the next update.
        boolean delayed = !update.contains("\"delayed_moves\":false");
        bot.here = shown + (delayed ? bot.step(lastMove) : 0);
        bot.me = field(update, "Name").charAt(2); // of "p1"
        bot.radius = number(update, "MaxRadius");
        bot.canBomb = number(update, "Bombs") < number(update, "MaxBomb");
        for (int cell = 0; cell < bot.board.length; cell++) {
            if (bot.board[cell] == 'o' || cell == planted) bot.bombs.put(cell, bot.radius);
        }
        lastMove = field(update, "Alive").equals("true") ? bot.choose() : '-';
        return WORDS.get(lastMove);
    }

    /** Returns whether there was a game. */
    static boolean playGame(String[] args) throws IOException {
        boolean played = false;
        String host = args.length > 0 ? args[0] : "127.0.0.1";
        int port = args.length > 1 ? Integer.parseInt(args[1]) : 40000;
        try (Socket server = new Socket(host, port)) {
            server.setTcpNoDelay(true);
            var output = server.getOutputStream();
            if (args.length > 3) output.write(("join " + args[2] + " " + args[3] + "\n").getBytes());
            var input = new BufferedReader(new InputStreamReader(server.getInputStream()));
            for (String line; (line = input.readLine()) != null; ) {
                if (line.startsWith("{\"Error\"")) throw new IOException(line);
                if (!line.endsWith("}")) continue;
                output.write((play(line) + "\n").getBytes());
                played = true;
            }
        } catch (java.net.SocketException error) {
            if (!played) throw error; // else the game ended before our last answer
        }
        return played;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length == 0 || !args[args.length - 1].equals("--stay")) {
            System.exit(playGame(args) ? 0 : 1);
        }
        while (true) {
            try {
                if (playGame(Arrays.copyOf(args, args.length - 1))) continue;
            } catch (IOException error) {
                System.err.println(error.getMessage());
            }
            Thread.sleep(1000);
        }
    }
}
