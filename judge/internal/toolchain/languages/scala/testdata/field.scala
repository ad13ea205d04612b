import scala.io.Source

object Field {
  def deep(n: Int): Int = if (n == 0) 0 else deep(n - 1) + 1

  var kept = List[Array[Byte]]()

  def main(args: Array[String]): Unit = {
    val List(what, word, x) = Source.stdin.getLines().toList
    var answer = what
    what match {
      case "accents" => answer = "%s %d %.1f".format(word, word.codePointCount(0, word.length), 2 * x.toDouble)
      case "file" => answer = Source.fromFile("input.txt").getLines().next()
      case "deep" => deep(200000)
      case "garbage" => for (_ <- 1 to 300) kept = List(new Array[Byte](1 << 20))
      case "fits" => kept ::= new Array[Byte](72 << 20)
      case "creep" => for (_ <- 1 to 140) kept ::= new Array[Byte](1 << 20)
      case "huge" => kept ::= new Array[Byte](2000000000)
      case "throw" => throw new IllegalStateException("boom")
      case "flood" => while (true) println(" " * 999)
      case "bulk" => print(" " * 2000000); System.err.print(" " * 9000000)
      case "idle" => Thread.sleep(600000)
      case _ =>
    }
    println(answer)
    sys.exit(if (what == "exit") 1 else 0)
  }
}
