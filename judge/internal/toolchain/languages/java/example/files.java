import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class Main {
    public static void main(String[] args) throws IOException {
        if (args.length != 1) {
            System.out.println("usage: sum FILE");
            System.exit(2);
        }
        long sum = 0;
        for (String line : Files.readAllLines(Path.of(args[0]))) {
            sum += Long.parseLong(line);
        }
        Files.writeString(Path.of("sum.txt"), sum + "\n");
    }
}
