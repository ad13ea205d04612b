class Counter {
public:
    explicit Counter(int start) : sum(start) {}
    void add(int n) { sum += n; }
    int total() const { return sum; }

private:
    int sum;
};
