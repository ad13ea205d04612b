import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Iterator;

/**
 * Calls a contestant's functions or class, in Java or Kotlin. Arguments: the classes to look in, then
 * the signature. No file of the driver has a lambda, since linking one would double the JVM's start.
 */
final class GavelDriver {
    private final String[] classes;
    private final boolean isClass;
    private final Function[] functions;
    private final GavelReader in = new GavelReader();
    private GavelWriter out;
    private Object receiver;
    private Throwable firstError;

    /** A function, a constructor or a method of the signature. */
    private static final class Function {
        final String[] names;
        final int inPlace;
        final GavelShape[] params;
        final GavelShape result;
        Executable target;
        GavelType[] types;
        boolean returnsNothing;
        /** Why there is no target. It is empty where nothing has the name. */
        String refusal = "";

        Function(Iterator<String> words) {
            names = words.next().split(",");
            inPlace = Integer.parseInt(words.next());
            params = new GavelShape[Integer.parseInt(words.next())];
            for (int i = 0; i < params.length; i++) {
                params[i] = new GavelShape(words);
            }
            result = new GavelShape(words);
        }

        /** Takes the first that fits. An overload that fits only loosely is likely a helper. */
        boolean choose(Executable[] candidates) {
            for (boolean loose : new boolean[] {false, true}) {
                for (String name : names) {
                    for (Executable candidate : candidates) {
                        if ((candidate instanceof Constructor || candidate.getName().equals(name)) && take(candidate, loose)) {
                            return true;
                        }
                    }
                }
            }
            return false;
        }

        private boolean take(Executable candidate, boolean loose) {
            refusal = "the parameters of " + names[0] + " do not have the problem's types";
            Type[] declared = candidate.getGenericParameterTypes();
            types = declared.length == params.length ? GavelType.ofEach(params, declared, loose) : null;
            if (types == null || candidate.getParameterCount() != params.length || !candidate.trySetAccessible()) {
                return false;
            }
            target = candidate;
            returnsNothing = candidate instanceof Method && ((Method) candidate).getReturnType() == void.class;
            return true;
        }
    }

    private GavelDriver(Iterator<String> words) {
        classes = words.next().split(",");
        isClass = words.next().equals("class");
        functions = new Function[Integer.parseInt(words.next())];
        for (int i = 0; i < functions.length; i++) {
            functions[i] = new Function(words);
        }
    }

    public static void main(String[] args) throws Throwable {
        GavelDriver driver = new GavelDriver(Arrays.asList(args).iterator());
        driver.findAny();
        if (!driver.in.fill()) {
            return;
        }
        driver.out = new GavelWriter();
        if (driver.isClass) { // An exit must not lose the results that tell which call it was in.
            Runtime.getRuntime().addShutdownHook(new Thread(driver.out));
        }
        try {
            driver.callAll();
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        System.out.flush();
        driver.out.flush();
        if (driver.firstError != null) {
            throw driver.firstError;
        }
    }

    /** Refuses a submission of which nothing can be called. */
    private void findAny() throws ClassNotFoundException {
        String refusal = "";
        for (int i = 0; i < (isClass ? 1 : functions.length); i++) {
            if (find(functions[i])) {
                return;
            }
            refusal = refusal.isEmpty() ? functions[i].refusal : refusal;
        }
        System.err.println("cannot call the function: ".concat(refusal));
        System.exit(1);
    }

    private boolean find(Function f) throws ClassNotFoundException {
        if (isClass && f != functions[0]) {
            Class<?> owner = receiver.getClass();
            while (owner != null && !f.choose(owner.getDeclaredMethods())) {
                owner = owner.getSuperclass();
            }
            // A default method of an interface is in none of those.
            return owner != null || f.choose(receiver.getClass().getMethods());
        }
        for (String name : classes) {
            Class<?> owner = Class.forName(name, false, GavelDriver.class.getClassLoader());
            if (!f.choose(isClass ? owner.getDeclaredConstructors() : owner.getDeclaredMethods())) {
                continue;
            }
            if (isClass || Modifier.isStatic(f.target.getModifiers()) || GavelFields.plainConstructor(owner) != null) {
                return true;
            }
            f.target = null;
            f.refusal = "its class has no constructor without parameters";
        }
        return false;
    }

    private void callAll() throws IOException, ReflectiveOperationException {
        long index = in.word();
        while (index >= 0 && call(functions[(int) index])) {
            index = in.word();
        }
    }

    /** Makes one call, and says whether another may follow. */
    private boolean call(Function f) throws IOException, ReflectiveOperationException {
        if (f.target == null && !find(f)) {
            out.text('m', f.refusal);
            return false;
        }
        Object[] args = in.readEach(f.types);
        if (in.lostCharacter) {
            out.text('m', "a character of this case is too wide for a char: take it as a String");
            return false;
        }
        if (!isClass && !Modifier.isStatic(f.target.getModifiers())) {
            receiver = GavelFields.instanceOf(f.target.getDeclaringClass());
        }
        Object returned = null;
        try {
            if (f.target instanceof Method) {
                returned = ((Method) f.target).invoke(receiver, args);
            } else {
                receiver = ((Constructor<?>) f.target).newInstance(args);
            }
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof VirtualMachineError) {
                throw e;
            }
            firstError = firstError == null ? e.getCause() : firstError;
            out.error(e.getCause());
            return f.target instanceof Method;
        }
        if (f.inPlace >= 0) {
            out.write(args[f.inPlace], f.result);
        } else if (f.result.kind == GavelShape.VOID) {
            out.item('n', 0);
        } else if (f.returnsNothing) {
            out.text('x', "nothing");
        } else {
            out.write(returned, f.result);
        }
        return true;
    }
}
