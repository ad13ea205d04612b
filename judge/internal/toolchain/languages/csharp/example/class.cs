public class Counter {
    int sum;

    public Counter(int start) {
        sum = start;
    }

    public void Add(int n) {
        sum += n;
    }

    public int Total() {
        return sum;
    }
}
