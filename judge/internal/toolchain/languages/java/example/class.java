class Counter {
    private int sum;

    Counter(int start) {
        sum = start;
    }

    void add(int n) {
        sum += n;
    }

    int total() {
        return sum;
    }
}
