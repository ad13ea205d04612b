using System;
using System.Collections;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Gavel {
    /// <summary>Reads an array of a type that is known only at run time.</summary>
    abstract class Collector {
        public abstract object Read(Reader reader, Binding[] parts, int count);
    }

    sealed class Collector<T> : Collector {
        public override object Read(Reader reader, Binding[] parts, int count) {
            if (typeof(T) == typeof(int)) return reader.ReadInts(count);
            if (typeof(T) == typeof(long)) return reader.ReadLongs(count);
            var items = new T[count];
            for (int i = 0; i < count; i++) items[i] = (T) reader.Read(parts[Math.Min(i, parts.Length - 1)]);
            return items;
        }
    }

    /// <summary>Decodes the calls.</summary>
    sealed class Reader {
        /// <summary>Says that a code point did not fit in a char.</summary>
        public bool LostCharacter;

        readonly long[] words = new long[1 << 13];
        int at, end;

        [DllImport("libc")]
        static extern unsafe IntPtr read(int descriptor, byte* to, IntPtr size);

        public unsafe bool Fill() {
            int size = 0;
            fixed (long* start = words) {
                for (int got = 1; got > 0 && size < 8 * words.Length; size += got) {
                    got = (int) read(0, (byte*) start + size, (IntPtr) (8 * words.Length - size));
                }
            }
            at = 0;
            end = size / 8;
            return end > 0;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public long Word() {
            if (at == end) Fill();
            return words[at++];
        }

        public object[] ReadEach(Binding[] bindings) {
            var values = new object[bindings.Length];
            for (int i = 0; i < values.Length; i++) values[i] = Read(bindings[i]);
            return values;
        }

        public object Read(Binding binding) {
            switch (binding.Kind) {
                case Kind.Int: return (int) Word();
                case Kind.Long: return Word();
                case Kind.Float: return BitConverter.Int64BitsToDouble(Word());
                case Kind.Bool: return Word() != 0;
                case Kind.Char: return binding.Made == typeof(string) ? char.ConvertFromUtf32((int) Word()) : (object) ReadChar();
                case Kind.String: return ReadString();
                case Kind.BigInt: return ReadBigInt();
                case Kind.Option: return Word() == 0 ? null : Read(binding.Parts[0]);
                case Kind.Map: return ReadMap(binding);
                case Kind.Linked: return ReadLinked(binding);
                case Kind.BinTree: return ReadTree(binding);
            }
            if (binding.Collector == null) return binding.Make(null, ReadEach(binding.Parts));
            object array = binding.Collector.Read(this, binding.Parts, binding.Kind == Kind.Tuple ? binding.Parts.Length : (int) Word());
            return binding.Make == null ? array : binding.Make(null, new[] { array });
        }

        char ReadChar() {
            long point = Word();
            LostCharacter |= point > char.MaxValue;
            return (char) point;
        }

        string ReadString() {
            var bytes = new byte[Word()];
            long word = 0;
            for (int i = 0; i < bytes.Length; i++) {
                word = i % 8 == 0 ? Word() : word >> 8;
                bytes[i] = (byte) word;
            }
            return Encoding.UTF8.GetString(bytes);
        }

        object ReadBigInt() => BigInteger.Parse(ReadString());

        public int[] ReadInts(int count) {
            var ints = new int[count];
            for (int i = 0; i < count; i++) ints[i] = (int) Word();
            return ints;
        }

        public long[] ReadLongs(int count) {
            var longs = new long[count];
            for (int i = 0; i < count; i++) longs[i] = Word();
            return longs;
        }

        object ReadMap(Binding binding) {
            var map = (IDictionary) Activator.CreateInstance(binding.Made);
            for (long left = Word(); left > 0; left--) map.Add(Read(binding.Parts[0]), Read(binding.Parts[1]));
            return map;
        }

        object ReadNode(Binding binding) => binding.Make == null ? binding.MakeOfInteger(Word()) : binding.Make(null, ReadEach(binding.Parts));

        object ReadLinked(Binding binding) {
            Setter setNext = binding.Fields.Link(1);
            object head = null, last = null;
            for (long left = Word(); left > 0; left--) {
                object node = ReadNode(binding);
                if (last == null) head = node;
                else setNext(last, node);
                last = node;
            }
            return head;
        }

        object ReadTree(Binding binding) {
            Setter setLeft = binding.Fields.Link(1), setRight = binding.Fields.Link(2);
            var nodes = new object[Word()];
            for (int i = 0; i < nodes.Length; i++) nodes[i] = ReadNode(binding);
            Word();
            int child = 1;
            foreach (object node in nodes) {
                long sides = Word();
                if ((sides & 1) != 0) setLeft(node, nodes[child++]);
                if ((sides & 2) != 0) setRight(node, nodes[child++]);
            }
            return nodes.Length == 0 ? null : nodes[0];
        }
    }
}
