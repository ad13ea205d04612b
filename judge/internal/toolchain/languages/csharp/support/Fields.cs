using System;
using System.Collections.Generic;
using System.Reflection;

namespace Gavel {
    /// <summary>The fields of a type that stands for a record, a tuple or a node.</summary>
    sealed class Fields {
        const BindingFlags Own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        public readonly Type Owner;
        /// <summary>In the problem's order.</summary>
        public readonly FieldInfo[] All;
        /// <summary>Ends the description of a type that will not do.</summary>
        public readonly string Lacking;
        public ConstructorInfo Constructor;
        /// <summary>The field that each parameter of the constructor takes.</summary>
        public int[] Sources;

        readonly List<FieldInfo> declared = new List<FieldInfo>();
        Getter[] getters;
        IntegerGetter integer;
        Setter[] links;

        public Fields(Type owner, Shape shape) {
            Owner = owner;
            for (Type type = owner; type != null; type = type.BaseType) declared.AddRange(type.GetFields(Own));
            if (shape.Kind == Kind.Tuple) {
                All = declared.ToArray();
                Lacking = All.Length == shape.Parts.Length ? null : "";
                return;
            }
            All = new FieldInfo[shape.Names.Length];
            for (int i = 0; i < All.Length && Lacking == null; i++) {
                All[i] = Named(shape.Names[i]);
                if (All[i] == null || shape.IsNode && i > 0 && !IsLink(All[i])) Lacking = " with no " + shape.Names[i][0];
            }
        }

        bool IsLink(FieldInfo field) => field.FieldType.IsAssignableFrom(Owner) && All[0].DeclaringType.IsAssignableFrom(field.FieldType)
            && field.DeclaringType.IsAssignableFrom(field.FieldType);

        FieldInfo Named(string[] spellings) {
            foreach (string spelling in spellings) {
                string name = spelling.TrimEnd('_');
                foreach (FieldInfo field in declared) {
                    // The field of a property X, or of an anonymous type, is named <X> and more.
                    if (field.Name.Trim('_') == name || field.Name.StartsWith("<" + name + ">", StringComparison.Ordinal)) return field;
                }
            }
            return null;
        }

        /// <summary>Chooses the one that takes the most fields, and says whether objects can be made.</summary>
        public bool ChooseConstructor() {
            foreach (ConstructorInfo candidate in Owner.GetConstructors(Own)) {
                int[] taken = SourcesOf(candidate);
                if (taken != null && (Sources == null || taken.Length > Sources.Length)) {
                    Constructor = candidate;
                    Sources = taken;
                }
            }
            return !Owner.IsAbstract && (Constructor != null || Owner.IsValueType);
        }

        /// <summary>Each parameter takes the field of its name, or else the first of its type that is left.</summary>
        int[] SourcesOf(ConstructorInfo candidate) {
            ParameterInfo[] parameters = candidate.GetParameters();
            var left = new List<FieldInfo>(All);
            var taken = new int[parameters.Length];
            for (int i = 0; i < taken.Length; i++) {
                ParameterInfo parameter = parameters[i];
                FieldInfo field = Named(new[] { parameter.Name, char.ToUpperInvariant(parameter.Name[0]) + parameter.Name.Substring(1) });
                if (!left.Contains(field)) field = left.Find(other => other.FieldType == parameter.ParameterType);
                if (field == null || field.FieldType != parameter.ParameterType) return null;
                left.Remove(field);
                taken[i] = Array.IndexOf(All, field);
            }
            return taken;
        }

        public Getter[] Getters => getters ?? (getters = Array.ConvertAll(All, Emitter.Getter));

        public bool HoldsIntegers => All[0].FieldType == typeof(int) || All[0].FieldType == typeof(long);

        /// <summary>Gets a node's val, and is null unless that is an integer.</summary>
        public IntegerGetter Integer => integer ?? (integer = HoldsIntegers ? Emitter.IntegerGetter(All[0]) : null);

        /// <summary>Sets a node's field, which is not its first.</summary>
        public Setter Link(int field) {
            links = links ?? new Setter[All.Length];
            return links[field] ?? (links[field] = Emitter.Setter(All[field]));
        }
    }
}
