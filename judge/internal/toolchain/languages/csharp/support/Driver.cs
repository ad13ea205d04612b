using System;
using System.Reflection;

namespace Gavel {
    /// <summary>Calls a contestant's functions or class. Arguments: its assembly, then the signature.</summary>
    sealed class Driver {
        const BindingFlags Members = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

        readonly Type[] types;
        readonly bool isClass;
        readonly Function[] functions;
        readonly Reader input = new Reader();
        readonly Writer output = new Writer();
        object receiver;
        Exception firstError;

        /// <summary>A function, a constructor or a method of the signature.</summary>
        sealed class Function {
            public readonly string[] Names;
            public readonly int InPlace;
            public readonly Shape[] Params;
            public readonly Shape Result;
            public MethodBase Target;
            public Invoker Invoke;
            public Binding[] Bindings;
            public bool ReturnsNothing;
            /// <summary>Why there is no target. It is empty where nothing has the name.</summary>
            public string Refusal = "";

            public Function(Words words) {
                Names = words.Next().Split(',');
                InPlace = words.Number();
                Params = new Shape[words.Number()];
                for (int i = 0; i < Params.Length; i++) Params[i] = new Shape(words);
                Result = new Shape(words);
            }

            public bool Choose(MethodBase[] candidates) {
                foreach (string name in Names) {
                    foreach (MethodBase candidate in candidates) {
                        if ((candidate.IsConstructor || candidate.Name == name) && Take(candidate)) return true;
                    }
                }
                return false;
            }

            bool Take(MethodBase candidate) {
                Refusal = "the parameters of " + Names[0] + " do not have the problem's types";
                Type[] declared = Emitter.ParameterTypes(candidate);
                if (declared.Length != Params.Length || candidate.ContainsGenericParameters || candidate.IsAbstract) return false;
                if ((Bindings = Binding.OfEach(Params, declared)) == null) return false;
                Target = candidate;
                ReturnsNothing = (candidate as MethodInfo)?.ReturnType == typeof(void);
                return true;
            }
        }

        Driver(Words words) {
            types = Assembly.LoadFrom(words.Next()).GetTypes();
            isClass = words.Next() == "class";
            functions = new Function[words.Number()];
            for (int i = 0; i < functions.Length; i++) functions[i] = new Function(words);
        }

        static int Main(string[] args) {
            var driver = new Driver(new Words(args));
            string refusal = driver.Refusal();
            if (refusal != null) {
                Console.Error.WriteLine("cannot call the function: " + refusal);
                return 1;
            }
            if (!driver.input.Fill()) return 0;
            // An exit must not lose the results that tell which call it was in.
            AppDomain.CurrentDomain.ProcessExit += (sender, e) => driver.output.Flush();
            try {
                driver.CallAll();
            } finally {
                driver.output.Flush();
            }
            if (driver.firstError == null) return 0;
            Console.Error.WriteLine("Unhandled Exception:\n" + driver.firstError);
            return 1;
        }

        /// <summary>Returns null unless nothing of the submission can be called.</summary>
        string Refusal() {
            string refusal = "", names = null;
            for (int i = 0; i < (isClass ? 1 : functions.Length); i++) {
                if (Find(functions[i])) return null;
                if (refusal == "") refusal = functions[i].Refusal;
                names += (i == 0 ? "" : " or ") + (isClass ? functions[i].Names[0] : string.Join(" or ", functions[i].Names));
            }
            return refusal != "" ? refusal : (isClass ? "no class named " : "no function named ") + names + " was found";
        }

        bool Find(Function f) {
            if (isClass && f != functions[0]) return f.Choose(receiver.GetType().GetMethods(Members));
            foreach (bool preferred in new[] { true, false }) {
                foreach (Type type in types) {
                    if ((type.Name == "Solution") == preferred && FindIn(type, f)) return true;
                }
            }
            return false;
        }

        bool FindIn(Type type, Function f) {
            if (isClass) return Array.IndexOf(f.Names, type.Name) >= 0 && !type.IsAbstract && f.Choose(type.GetConstructors(Members & ~BindingFlags.Static));
            if (!f.Choose(type.GetMethods(Members | BindingFlags.DeclaredOnly))) return false;
            if (f.Target.IsStatic || PlainConstructor(type) != null) return true;
            f.Target = null;
            f.Refusal = "its class has no constructor without parameters";
            return false;
        }

        static ConstructorInfo PlainConstructor(Type type) =>
            type.IsAbstract ? null : type.GetConstructor(Members & ~BindingFlags.Static, null, Type.EmptyTypes, null);

        void CallAll() {
            long index = input.Word();
            while (index >= 0 && Call(functions[index])) index = input.Word();
        }

        /// <summary>Makes one call, and says whether another may follow.</summary>
        bool Call(Function f) {
            if (f.Invoke == null) {
                if (f.Target == null && !Find(f)) {
                    output.Text('m', f.Refusal);
                    return false;
                }
                f.Invoke = Emitter.Invoker(f.Target);
            }
            object[] args = input.ReadEach(f.Bindings);
            if (input.LostCharacter) {
                output.Text('m', "a character of this case is too wide for a char: take it as a string");
                return false;
            }
            if (!isClass && !f.Target.IsStatic) receiver = Emitter.Invoker(PlainConstructor(f.Target.DeclaringType))(null, null);
            object returned;
            try {
                returned = f.Invoke(receiver, args);
                // An iterator or a query runs, and may throw, only when it is read.
                if (f.Result.Kind == Kind.List || f.Result.Kind == Kind.Set) returned = Writer.Gather(returned);
            } catch (Exception e) when (!IsFatal(e)) {
                firstError = firstError ?? e;
                output.Error(e);
                return !f.Target.IsConstructor;
            }
            if (receiver == null) receiver = returned;
            if (f.InPlace >= 0) output.Write(args[f.InPlace], f.Result);
            else if (f.Result.Kind == Kind.Void) output.Item('n', 0);
            else if (f.ReturnsNothing) output.Text('x', "nothing");
            else output.Write(returned, f.Result);
            return true;
        }

        static bool IsFatal(Exception e) => e is OutOfMemoryException || e is StackOverflowException || e is TypeInitializationException;
    }
}
