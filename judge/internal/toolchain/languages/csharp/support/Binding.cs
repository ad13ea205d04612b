using System;
using System.Collections.Generic;

namespace Gavel {
    /// <summary>A type of the problem, as a parameter of the contestant's takes it.</summary>
    sealed class Binding {
        public Kind Kind;
        /// <summary>The type of the values to make.</summary>
        public Type Made;
        public Binding[] Parts;
        /// <summary>Makes an object of its first fields, or a collection of an array.</summary>
        public Invoker Make;
        public IntegerMaker MakeOfInteger;
        public Fields Fields;
        /// <summary>Set for an array or a collection.</summary>
        public Collector Collector;

        /// <summary>Returns null unless each type fits its shape. The last type serves all further shapes.</summary>
        public static Binding[] OfEach(Shape[] shapes, Type[] types) {
            var all = new Binding[shapes.Length];
            for (int i = 0; i < all.Length; i++) {
                all[i] = new Binding { Kind = shapes[i].Kind, Made = types[Math.Min(i, types.Length - 1)] };
                if (!all[i].Fit(shapes[i], all[i].Made)) return null;
            }
            return all;
        }

        bool Fit(Shape shape, Type type) {
            switch (Kind) {
                case Kind.Int:
                    if (type == typeof(long)) Kind = Kind.Long;
                    return type == typeof(int) || type == typeof(long);
                case Kind.Long: return type == typeof(long);
                case Kind.Float: return type == typeof(double);
                case Kind.Bool: return type == typeof(bool);
                case Kind.Char: return type == typeof(char) || type == typeof(string);
                case Kind.String: return type == typeof(string);
                case Kind.BigInt: return type.FullName == "System.Numerics.BigInteger";
                case Kind.Option:
                    Type present = type.IsValueType ? Nullable.GetUnderlyingType(type) : type;
                    return present != null && Holds(shape, present);
                case Kind.List: return Collects(shape, type, typeof(List<>));
                case Kind.Set: return FitSet(shape, type);
                case Kind.Map: return FitMap(shape, type);
                case Kind.Tuple: return Collects(shape, type, typeof(List<>)) || HasFields(shape, type);
                default: return HasFields(shape, type);
            }
        }

        // These two stand apart so that the assemblies of their types are loaded only when needed.
        bool FitSet(Shape shape, Type type) =>
            Collects(shape, type, typeof(HashSet<>)) || Collects(shape, type, typeof(SortedSet<>)) || Collects(shape, type, typeof(List<>));

        bool FitMap(Shape shape, Type type) =>
            (Takes(type, typeof(Dictionary<,>)) || Takes(type, typeof(SortedDictionary<,>))) && Holds(shape, type.GetGenericArguments());

        bool Holds(Shape shape, params Type[] types) => (Parts = OfEach(shape.Parts, types)) != null;

        bool Takes(Type type, Type collection) {
            Type[] arguments = type.GetGenericArguments();
            return arguments.Length == collection.GetGenericArguments().Length && type.IsAssignableFrom(Made = collection.MakeGenericType(arguments));
        }

        bool Collects(Shape shape, Type type, Type collection) {
            bool isArray = type.IsArray && type.GetArrayRank() == 1;
            if (!isArray && !Takes(type, collection)) return false;
            Type item = isArray ? type.GetElementType() : type.GetGenericArguments()[0];
            if (!Holds(shape, item)) return false;
            Collector = (Collector) Activator.CreateInstance(typeof(Collector<>).MakeGenericType(item));
            if (!isArray) Make = Emitter.Invoker(Made.GetConstructor(new[] { typeof(IEnumerable<>).MakeGenericType(item) }));
            return true;
        }

        bool HasFields(Shape shape, Type type) {
            if (Kind == Kind.Tuple && shape.Parts.Length > 7 && type.Namespace == "System") shape = shape.Nested();
            Fields = new Fields(type, shape);
            if (Fields.Lacking != null) return false;
            var types = new Type[shape.Parts.Length];
            for (int i = 0; i < types.Length; i++) types[i] = Fields.All[i].FieldType;
            if (!Holds(shape, types) || !Fields.ChooseConstructor()) return false;
            if (shape.IsNode && Fields.HoldsIntegers) MakeOfInteger = Emitter.IntegerMaker(Fields);
            else Make = Emitter.Maker(Fields, types.Length);
            return true;
        }
    }
}
