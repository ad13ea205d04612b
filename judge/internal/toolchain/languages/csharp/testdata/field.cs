using System;
using System.Collections.Generic;
using System.Globalization;

class Field {
    static List<byte[]> kept = new List<byte[]>();

    static int Deep(int n) => n == 0 ? 0 : Deep(n - 1) + 1;

    static byte[] Filled(int size) {
        var block = new byte[size];
        for (int i = 0; i < size; i += 4096) block[i] = 1;
        return block;
    }

    static void Main() {
        string what = Console.ReadLine(), word = Console.ReadLine();
        double x = double.Parse(Console.ReadLine());
        if (what == "accents") what = $"{word} {new StringInfo(word).LengthInTextElements} {2 * x:F1}";
        if (what == "file") what = System.IO.File.ReadAllLines("input.txt")[0];
        if (what == "deep") Deep(200000);
        if (what == "garbage") for (int i = 0; i < 300; i++) kept = new List<byte[]> { Filled(1 << 20) };
        if (what == "fits") kept.Add(Filled(72 << 20));
        if (what == "creep") for (int i = 0; i < 140; i++) kept.Add(Filled(1 << 20));
        if (what == "huge") kept.Add(Filled(2000000000));
        if (what == "throw") throw new InvalidOperationException("boom");
        while (what == "flood") Console.WriteLine(new string(' ', 999));
        if (what == "bulk") Console.Write(new string(' ', 2000000));
        if (what == "bulk") Console.Error.Write(new string(' ', 9000000));
        if (what == "idle") System.Threading.Thread.Sleep(600000);
        Console.WriteLine(what);
        Environment.Exit(what == "exit" ? 1 : 0);
    }
}
