import core.thread, std.array, std.conv, std.format, std.stdio, std.string, std.utf;

pragma(inline, false) int deep(int n) { return n ? deep(n - 1) % 1000 + 1 : 0; }

char[][] kept;

int main()
{
    string what = readln.strip, word = readln.strip;
    double x = readln.strip.to!double;
    if (what == "accents") what = format("%s %d %.1f", word, std.utf.count(word), 2 * x);
    if (what == "file") what = File("input.txt").readln.strip;
    if (what == "deep" && deep(200000) == 0) return 2;
    if (what == "garbage") foreach (i; 0 .. 300) kept = [new char[1 << 20]];
    if (what == "fits") kept ~= new char[72 << 20];
    if (what == "creep") foreach (i; 0 .. 140) kept ~= new char[1 << 20];
    if (what == "huge") kept ~= new char[1L << 40];
    if (what == "throw") throw new Exception("boom");
    while (what == "flood") writeln(" ".replicate(999));
    if (what == "bulk") write(" ".replicate(2000000));
    if (what == "bulk") stderr.write(" ".replicate(9000000));
    if (what == "idle") Thread.sleep(600.seconds);
    writeln(what);
    return what == "exit";
}
