import java.io.*;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Does what solutions commonly do, so that the classes it loads can be archived. */
final class Warmup {
    private Warmup() {}

    private enum Side { LEFT, RIGHT }

    private static final class Edge implements Comparable<Edge> {
        final int to;
        final long cost;

        Edge(int to, long cost) {
            this.to = to;
            this.cost = cost;
        }

        @Override
        public int compareTo(Edge other) {
            return Long.compare(cost, other.cost);
        }
    }

    private static InputStream input() {
        return new ByteArrayInputStream("3 10000000000 1.5 word\n4 5\n".getBytes());
    }

    private static void read(PrintWriter out) throws IOException {
        Scanner scanner = new Scanner(input());
        out.println(scanner.nextInt() + scanner.nextLong() + scanner.nextDouble() + scanner.next() + scanner.nextLine());
        while (scanner.hasNextInt() && scanner.hasNextLine() && scanner.hasNext()) {
            out.print(scanner.nextBigInteger().modPow(BigInteger.TEN, BigInteger.valueOf(97)));
        }
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(input()))) {
            StringTokenizer tokens = new StringTokenizer(reader.readLine());
            out.println(Integer.parseInt(tokens.nextToken()) + Long.parseLong(tokens.nextToken()) + Double.parseDouble(tokens.nextToken()));
            out.println(reader.lines().map(String::trim).flatMap(line -> Arrays.stream(line.split("\\s+"))).mapToInt(Integer::parseInt).sum());
        }
        out.println(new StreamTokenizer(new InputStreamReader(new DataInputStream(input()))).nextToken());
        Path file = Files.write(Paths.get("input.txt"), List.of("line"));
        out.println(Files.readAllLines(file) + Files.readString(file) + new Scanner(new File("input.txt")).next());
        out.println(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).getLong());
    }

    private static void collect(PrintWriter out) {
        List<Integer> list = new ArrayList<>(Arrays.asList(3, 1, 2));
        list.sort(Comparator.<Integer>comparingInt(n -> -n).thenComparing(Function.identity()));
        Collections.sort(list, Collections.reverseOrder());
        Map<Integer, List<Edge>> graph = new HashMap<>();
        Map<String, Integer> counts = new TreeMap<>();
        for (int n : new LinkedList<>(list)) {
            graph.computeIfAbsent(n, key -> new ArrayList<>()).add(new Edge(n, n));
            counts.merge(String.valueOf(n), 1, Integer::sum);
        }
        Queue<Edge> queue = new PriorityQueue<>(graph.get(1));
        Deque<int[]> deque = new ArrayDeque<>();
        deque.add(new int[] {queue.remove().to, 0});
        int[][] pairs = deque.toArray(new int[0][]);
        Arrays.sort(pairs, (a, b) -> a[0] - b[0]);
        long[] longs = list.stream().filter(n -> n > 0).mapToLong(n -> n).sorted().toArray();
        Arrays.sort(longs);
        for (Map.Entry<String, Integer> entry : new LinkedHashMap<>(counts).entrySet()) {
            out.println(entry + Arrays.toString(longs) + new TreeSet<>(list) + new HashSet<>(list) + new BitSet() + new Stack<Side>());
        }
        out.println(IntStream.range(0, 3).boxed().map(String::valueOf).distinct().collect(Collectors.joining(" ")));
        out.println(list.stream().collect(Collectors.groupingBy(n -> n % 2, Collectors.toList())));
        out.println(Arrays.stream(longs).max().orElse(0) + new Random(1).nextInt(2));
    }

    public static void main(String[] args) throws Exception {
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(new BufferedOutputStream(System.out))));
        read(out);
        collect(out);
        switch (args.length == 0 ? Side.LEFT : Side.RIGHT) {
            case LEFT:
                out.printf("%d %s %.6f %.2f%n", 1, new StringBuilder("a").reverse(), Math.sqrt(2), new BigDecimal("1.5"));
                break;
            default:
                out.println(args[0]);
        }
        out.println(Warmup.class.getDeclaredMethod("input").invoke(null) != null);
        out.println(Edge.class.getGenericInterfaces()[0]);
        Thread thread = new Thread(null, out::flush, "deep", 1 << 20);
        thread.start();
        thread.join();
    }
}
