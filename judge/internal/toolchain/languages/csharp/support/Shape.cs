using System;

namespace Gavel {
    enum Kind { Int, Long, Float, Bool, Char, String, BigInt, Void, Option, List, Set, Linked, BinTree, Map, Tuple, Record }

    /// <summary>The driver's arguments.</summary>
    sealed class Words {
        readonly string[] all;
        int at;

        public Words(string[] all) { this.all = all; }

        public string Next() => all[at++];

        /// <summary>Spares each run the loading of a culture, which int.Parse needs.</summary>
        public int Number() {
            string word = Next();
            int number = 0;
            foreach (char digit in word) number = 10 * number + digit - '0';
            return word == "-1" ? -1 : number;
        }
    }

    /// <summary>A type of the problem.</summary>
    sealed class Shape {
        static readonly string[] Kinds = "int long float bool char string bigint void option list set linked bintree map tuple record".Split(' ');

        public readonly Kind Kind;
        public readonly Shape[] Parts;
        /// <summary>The spellings of each field of a record or a node.</summary>
        public readonly string[][] Names;
        /// <summary>The fields of the class in which such a value was last returned.</summary>
        public Fields Returned;

        public Shape(Words words) {
            Kind = (Kind) Array.IndexOf(Kinds, words.Next());
            if (Kind == Kind.Record) words.Next();
            Parts = new Shape[Kind >= Kind.Tuple ? words.Number() : Kind == Kind.Map ? 2 : Kind >= Kind.Option ? 1 : 0];
            string[] val = { "val", "Val" };
            Names = Kind == Kind.Linked ? new[] { val, new[] { "next", "Next" } }
                : Kind == Kind.BinTree ? new[] { val, new[] { "left", "Left" }, new[] { "right", "Right" } }
                : new string[Parts.Length][];
            for (int i = 0; i < Parts.Length; i++) {
                if (Kind == Kind.Record) Names[i] = words.Next().Split(',');
                Parts[i] = new Shape(words);
            }
        }

        Shape(Shape[] places) {
            Kind = Kind.Tuple;
            Parts = places;
        }

        public bool IsNode => Kind == Kind.Linked || Kind == Kind.BinTree;

        /// <summary>Returns a long tuple as C# holds it: its eighth place is a tuple of the rest.</summary>
        public Shape Nested() {
            Shape[] places = new Shape[8], rest = new Shape[Parts.Length - 7];
            Array.Copy(Parts, places, 7);
            Array.Copy(Parts, 7, rest, 0, rest.Length);
            places[7] = new Shape(rest);
            return new Shape(places);
        }
    }
}
