def deep(n)
  n.zero? ? 0 : deep(n - 1) + 1
end

what, word, x = $stdin.read.split
case what
when "accents" then what = "#{word} #{word.size} #{2 * x.to_f}"
when "file" then what = File.read(File.join(__dir__, "input.txt")).split.first
when "deep" then deep(200_000)
when "garbage" then 300.times { $kept = "x" * 2**20 }
when "fits" then $kept = "x" * (72 * 2**20)
when "creep" then $kept = Array.new(140) { "x" * 2**20 }
when "huge" then $kept = [1] * 2**40
when "throw" then raise "boom"
when "flood" then loop { puts " " * 999 }
when "bulk"
  print " " * 2_000_000
  warn " " * 9_000_000
when "idle" then sleep 600
end
puts what
exit(what != "exit")
