import java.util.Scanner;

public class Main {
    static long serial = SERIAL;

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
