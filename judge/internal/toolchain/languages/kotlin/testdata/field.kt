import java.io.File

fun deep(n: Int): Int = if (n == 0) 0 else deep(n - 1) + 1

var kept = mutableListOf<ByteArray>()

fun main() {
    val (what, word, x) = generateSequence(::readLine).toList()
    var answer = what
    when (what) {
        "accents" -> answer = "%s %d %.1f".format(word, word.codePointCount(0, word.length), 2 * x.toDouble())
        "file" -> answer = File("input.txt").readLines()[0]
        "deep" -> deep(200000)
        "garbage" -> repeat(300) { kept = mutableListOf(ByteArray(1 shl 20)) }
        "fits" -> kept.add(ByteArray(72 shl 20))
        "creep" -> repeat(140) { kept.add(ByteArray(1 shl 20)) }
        "huge" -> kept.add(ByteArray(2_000_000_000))
        "throw" -> throw IllegalStateException("boom")
        "flood" -> while (true) println(" ".repeat(999))
        "bulk" -> {
            print(" ".repeat(2000000))
            System.err.print(" ".repeat(9000000))
        }
        "idle" -> Thread.sleep(600000)
    }
    println(answer)
    System.exit(if (what == "exit") 1 else 0)
}
