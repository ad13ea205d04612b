using System;
using System.Reflection;
using System.Reflection.Emit;

namespace Gavel {
    delegate object Invoker(object receiver, object[] args);
    delegate object Getter(object owner);
    delegate void Setter(object owner, object value);
    // These spare a node of integers the boxing of its val.
    delegate object IntegerMaker(long val);
    delegate long IntegerGetter(object node);

    /// <summary>Compiles calls and the use of fields, since Mono's reflection is too slow for each node or call.</summary>
    static class Emitter {
        public static Type[] ParameterTypes(MethodBase method) => Array.ConvertAll(method.GetParameters(), parameter => parameter.ParameterType);

        static Delegate Compile(Type type, Action<ILGenerator> body) {
            MethodInfo invoke = type.GetMethod("Invoke");
            // A delegate that is bound to a first argument is called with less ado.
            var parameters = new Type[invoke.GetParameters().Length + 1];
            parameters[0] = typeof(object);
            ParameterTypes(invoke).CopyTo(parameters, 1);
            var method = new DynamicMethod("Call", invoke.ReturnType, parameters, typeof(Emitter), true);
            ILGenerator il = method.GetILGenerator();
            body(il);
            il.Emit(OpCodes.Ret);
            return method.CreateDelegate(type, type);
        }

        /// <summary>The callers know the owner's type, so it is not checked.</summary>
        static void LoadOwner(ILGenerator il, Type type) {
            il.Emit(OpCodes.Ldarg_1);
            if (type.IsValueType) il.Emit(OpCodes.Unbox, type);
        }

        static void LoadArgument(ILGenerator il, int index, Type type) {
            il.Emit(OpCodes.Ldarg_2);
            il.Emit(OpCodes.Ldc_I4, index);
            il.Emit(OpCodes.Ldelem_Ref);
            il.Emit(OpCodes.Unbox_Any, type);
        }

        static void Box(ILGenerator il, Type type) {
            if (type == typeof(void)) il.Emit(OpCodes.Ldnull);
            else if (type.IsValueType) il.Emit(OpCodes.Box, type);
        }

        public static Invoker Invoker(MethodBase target) => (Invoker) Compile(typeof(Invoker), il => {
            var method = target as MethodInfo;
            if (method != null && !method.IsStatic) LoadOwner(il, method.DeclaringType);
            Type[] types = ParameterTypes(target);
            for (int i = 0; i < types.Length; i++) LoadArgument(il, i, types[i]);
            if (method == null) il.Emit(OpCodes.Newobj, (ConstructorInfo) target);
            else il.Emit(OpCodes.Call, method);
            Box(il, method?.ReturnType ?? target.DeclaringType);
        });

        /// <summary>Calls the constructor, if any, and sets the first fields. The other fields are links, which are null.</summary>
        static void Make(ILGenerator il, Fields fields, int count, Action<int> load) {
            Type owner = fields.Owner;
            LocalBuilder made = il.DeclareLocal(owner);
            if (fields.Constructor != null) {
                foreach (int source in fields.Sources) {
                    if (source < count) load(source);
                    else il.Emit(OpCodes.Ldnull);
                }
                il.Emit(OpCodes.Newobj, fields.Constructor);
                il.Emit(OpCodes.Stloc, made);
            }
            for (int i = 0; i < count; i++) {
                il.Emit(owner.IsValueType ? OpCodes.Ldloca : OpCodes.Ldloc, made);
                load(i);
                il.Emit(OpCodes.Stfld, fields.All[i]);
            }
            il.Emit(OpCodes.Ldloc, made);
            Box(il, owner);
        }

        public static Invoker Maker(Fields fields, int count) =>
            (Invoker) Compile(typeof(Invoker), il => Make(il, fields, count, i => LoadArgument(il, i, fields.All[i].FieldType)));

        public static IntegerMaker IntegerMaker(Fields fields) => (IntegerMaker) Compile(typeof(IntegerMaker), il => Make(il, fields, 1, i => {
            il.Emit(OpCodes.Ldarg_1);
            if (fields.All[i].FieldType == typeof(int)) il.Emit(OpCodes.Conv_I4);
        }));

        public static IntegerGetter IntegerGetter(FieldInfo field) => (IntegerGetter) Compile(typeof(IntegerGetter), il => {
            LoadOwner(il, field.DeclaringType);
            il.Emit(OpCodes.Ldfld, field);
            il.Emit(OpCodes.Conv_I8);
        });

        public static Getter Getter(FieldInfo field) => (Getter) Compile(typeof(Getter), il => {
            LoadOwner(il, field.DeclaringType);
            il.Emit(OpCodes.Ldfld, field);
            Box(il, field.FieldType);
        });

        /// <summary>It is for a node's links alone.</summary>
        public static Setter Setter(FieldInfo field) => (Setter) Compile(typeof(Setter), il => {
            LoadOwner(il, field.DeclaringType);
            il.Emit(OpCodes.Ldarg_2);
            il.Emit(OpCodes.Stfld, field);
        });
    }
}
