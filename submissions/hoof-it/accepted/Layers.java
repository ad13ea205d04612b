// Spreads the trails from each 0 upwards, one height at a time.
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

public class Layers {
    public static void main(String[] args) throws IOException {
        String map = new String(System.in.readAllBytes());
        int stride = map.indexOf('\n') + 1;
        int peaks = 0, trails = 0;
        for (int head = map.indexOf('0'); head >= 0; head = map.indexOf('0', head + 1)) {
            Map<Integer, Integer> ways = Map.of(head, 1);
            for (char height = '1'; height <= '9'; height++) {
                Map<Integer, Integer> higher = new HashMap<>();
                for (Map.Entry<Integer, Integer> from : ways.entrySet()) {
                    for (int step : new int[] {-stride, stride, -1, 1}) {
                        int to = from.getKey() + step;
                        if (to >= 0 && to < map.length() && map.charAt(to) == height) {
                            higher.put(to, higher.getOrDefault(to, 0) + from.getValue());
                        }
                    }
                }
                ways = higher;
            }
            peaks += ways.size();
            for (int n : ways.values()) trails += n;
        }
        System.out.printf("Part 1: %d%nPart 2: %d%n", peaks, trails);
    }
}
