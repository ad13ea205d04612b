class Counter(start: Int) {
    private var sum = start

    fun add(n: Int) {
        sum += n
    }

    fun total(): Int = sum
}
