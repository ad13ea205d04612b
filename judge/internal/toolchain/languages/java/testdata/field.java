package school.week1;

import java.nio.file.*;
import java.util.*;

class Helper {
    static int deep(int n) {
        return n == 0 ? 0 : deep(n - 1) + 1;
    }
}

public class NotMain {
    static List<byte[]> kept = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        String what = in.next(), word = in.next();
        double x = in.nextDouble();
        if (what.equals("accents")) what = String.format("%s %d %.1f", word, word.codePointCount(0, word.length()), 2 * x);
        if (what.equals("file")) what = Files.readAllLines(Paths.get("input.txt")).get(0);
        if (what.equals("deep")) Helper.deep(200000);
        if (what.equals("garbage")) for (int i = 0; i < 300; i++) kept = List.of(new byte[1 << 20]);
        if (what.equals("fits")) kept.add(new byte[72 << 20]);
        if (what.equals("creep")) for (int i = 0; i < 140; i++) kept.add(new byte[1 << 20]);
        if (what.equals("huge")) kept.add(new byte[2_000_000_000]);
        if (what.equals("throw")) throw new IllegalStateException("boom");
        while (what.equals("flood")) System.out.println(" ".repeat(999));
        if (what.equals("bulk")) System.out.print(" ".repeat(2000000));
        if (what.equals("bulk")) System.err.print(" ".repeat(9000000));
        if (what.equals("idle")) Thread.sleep(600000);
        System.out.println(what);
        System.exit(what.equals("exit") ? 1 : 0);
    }
}
