using System;
using System.Collections;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Gavel {
    /// <summary>Encodes the results.</summary>
    sealed unsafe class Writer {
        const int Capacity = 1 << 16;

        readonly byte* buffer = (byte*) Marshal.AllocHGlobal(Capacity);
        int size;

        // Mono's streams take no descriptor that Mono has not opened.
        [DllImport("libc")]
        static extern IntPtr write(int descriptor, byte* from, IntPtr size);

        public void Flush() {
            for (int done = 0, wrote = 1; done < size && wrote > 0; done += wrote) wrote = (int) write(3, buffer + done, (IntPtr) (size - done));
            size = 0;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Item(char tag, long word) {
            if (size > Capacity - 9) Flush();
            buffer[size] = (byte) tag;
            *(long*) (buffer + size + 1) = word;
            size += 9;
        }

        public void Text(char tag, string text) {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            Item(tag, bytes.Length);
            foreach (byte next in bytes) {
                if (size == Capacity) Flush();
                buffer[size++] = next;
            }
        }

        public void Error(Exception error) {
            string names = "", message = error.Message ?? "";
            for (Type type = error.GetType(); type != typeof(object); type = type.BaseType) names += type.Name + " ";
            Text('e', names + "\n" + message.Substring(0, Math.Min(message.Length, 200)));
        }

        /// <summary>Returns the items of an iterator or a query as a list, and any other value as it is.</summary>
        public static object Gather(object value) => value is IEnumerator ? Items((IEnumerable) value) : value;

        static IList Items(IEnumerable all) {
            var items = new ArrayList();
            foreach (object item in all) items.Add(item);
            return items;
        }

        public void Write(object value, Shape shape) {
            if (value is int) Item('i', (int) value);
            else if (value == null) Item('n', 0);
            else if (value is long) Item('i', (long) value);
            else if (value is double) Item('f', BitConverter.DoubleToInt64Bits((double) value));
            else if (value is bool) Item('b', (bool) value ? 1 : 0);
            else if (value is char) Item('r', (char) value);
            else if (value is string) Text('s', (string) value);
            else WriteObject(value, shape.Kind == Kind.Option ? shape.Parts[0] : shape);
        }

        void WriteObject(object value, Shape shape) {
            Kind kind = shape.Kind;
            var table = value as IDictionary;
            if (table != null && kind == Kind.Map) WriteMap(table, shape);
            else if (table != null && kind == Kind.Record) WriteTable(table, shape);
            else if (kind == Kind.Tuple && value is ITuple) WriteTuple((ITuple) value, shape);
            else if ((kind == Kind.List || kind == Kind.Set || kind == Kind.Tuple) && value is IEnumerable) WriteList(value as IList ?? Items((IEnumerable) value), shape.Parts);
            else if (kind >= Kind.Tuple || shape.IsNode) WriteFields(value, shape);
            else if (value is float || value is decimal) Write(Convert.ToDouble(value), shape);
            else if (value.GetType().IsPrimitive || value.GetType().FullName == "System.Numerics.BigInteger") Text('g', value.ToString());
            else Describe(value, "");
        }

        void Describe(object value, string lacking) {
            string name = value.GetType().Name.Split('`')[0];
            Text('x', ("AEIOUaeiou".IndexOf(name[0]) < 0 ? "a " : "an ") + name + lacking);
        }

        /// <summary>The last shape serves all further items.</summary>
        void WriteList(IList items, Shape[] shapes) {
            if (items is Array && ((Array) items).Rank > 1) {
                Text('x', "a rectangular array");
                return;
            }
            int count = items.Count;
            Item('l', count);
            if (items.GetType() == typeof(int[])) {
                foreach (int n in (int[]) items) Item('i', n);
            } else if (items.GetType() == typeof(long[])) {
                foreach (long n in (long[]) items) Item('i', n);
            } else {
                for (int i = 0; i < count; i++) Write(items[i], shapes[Math.Min(i, shapes.Length - 1)]);
            }
        }

        void WriteTuple(ITuple tuple, Shape shape) {
            var items = new object[tuple.Length];
            for (int i = 0; i < items.Length; i++) items[i] = tuple[i];
            WriteList(items, shape.Parts);
        }

        void WriteMap(IDictionary map, Shape shape) {
            Item('l', map.Count);
            foreach (DictionaryEntry entry in map) {
                Item('l', 2);
                Write(entry.Key, shape.Parts[0]);
                Write(entry.Value, shape.Parts[1]);
            }
        }

        void WriteTable(IDictionary table, Shape shape) {
            var items = new object[shape.Parts.Length];
            for (int i = 0; i < items.Length; i++) {
                foreach (string name in shape.Names[i]) items[i] = items[i] ?? table[name];
            }
            WriteList(items, shape.Parts);
        }

        void WriteFields(object value, Shape shape) {
            if (shape.Returned?.Owner != value.GetType()) shape.Returned = new Fields(value.GetType(), shape);
            if (shape.Returned.Lacking != null) {
                Describe(value, shape.Returned.Lacking);
                return;
            }
            Getter[] get = shape.Returned.Getters;
            if (shape.Kind == Kind.Linked) {
                WriteLinked(value, shape.Returned.Integer, get[0], get[1], shape.Parts[0]);
            } else if (shape.Kind == Kind.BinTree) {
                WriteTree(value, shape.Returned.Integer, get[0], get[1], get[2], shape.Parts[0]);
            } else {
                Item('l', get.Length);
                for (int i = 0; i < get.Length; i++) Write(get[i](value), shape.Parts[i]);
            }
        }

        /// <summary>A mark moves on after ever more steps, so a walk round a cycle comes back to it.</summary>
        void WriteLinked(object head, IntegerGetter integer, Getter val, Getter next, Shape shape) {
            long count = 0;
            for (object node = head, mark = null; node != null; node = next(node)) {
                if (node == mark) {
                    Item('c', 0);
                    return;
                }
                count++;
                if ((count & count - 1) == 0) mark = node;
            }
            Item('l', count);
            for (object node = head; node != null; node = next(node)) {
                if (integer != null) Item('i', integer(node));
                else Write(val(node), shape);
            }
        }

        struct Subtree {
            public object Node, Mark;
            public int Depth;
        }

        /// <summary>Subtrees may be shared, so each path from the root has a mark of its own.</summary>
        void WriteTree(object node, IntegerGetter integer, Getter val, Getter left, Getter right, Shape shape) {
            Item('t', 0);
            var later = new Subtree[16];
            object mark = null;
            for (int depth = 1, top = 0; ; ) {
                if (node == null) {
                    Item('n', 0);
                    if (--top < 0) return;
                    node = later[top].Node;
                    mark = later[top].Mark;
                    depth = later[top].Depth;
                    continue;
                }
                if (node == mark) {
                    Item('c', 0);
                    return;
                }
                if (integer != null) Item('i', integer(node));
                else Write(val(node), shape);
                if ((depth & depth - 1) == 0) mark = node;
                depth++;
                object first = left(node);
                node = right(node);
                if (first == null) {
                    Item('n', 0);
                    continue;
                }
                if (top == later.Length) Array.Resize(ref later, 2 * top);
                later[top].Node = node;
                later[top].Mark = mark;
                later[top++].Depth = depth;
                node = first;
            }
        }
    }
}
