import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes and takes apart the objects of a class that stands for a record, a tuple or a node. */
final class GavelFields {
    private static final Map<Class<?>, Object> INSTANCES = new HashMap<>();

    final Class<?> owner;
    /** In the problem's order. */
    final Field[] all;
    /** Ends the description of a class that will not do. */
    String lacking;
    Constructor<?> constructor;
    /** The field that each parameter of the constructor takes, or -1 for the object around an inner class. */
    int[] sources;
    /** Says that a node's val needs no boxing. It is set by {@link #nodes()}. */
    boolean holdsIntegers;

    private final List<Field> declared = new ArrayList<>();
    /** Nothing but its constructor can set the fields of a Java record. */
    private final boolean sealed;
    private Object[] args;
    private GavelNodes nodes;

    GavelFields(Class<?> owner, GavelShape shape) {
        this.owner = owner;
        sealed = owner.getSuperclass() != null && owner.getSuperclass().getName().equals("java.lang.Record");
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) {
                    declared.add(field);
                }
            }
        }
        if (shape.kind == GavelShape.TUPLE) {
            all = declared.toArray(new Field[0]);
            lacking = all.length == shape.parts.length ? null : "";
            return;
        }
        all = new Field[shape.names.length];
        for (int i = 0; i < all.length && lacking == null; i++) {
            all[i] = named(shape.names[i]);
            if (all[i] == null || shape.isNode() && (sealed || i > 0 && !all[0].getDeclaringClass().isAssignableFrom(all[i].getType()))) {
                lacking = " with no ".concat(shape.names[i][0]);
            }
        }
    }

    private Field named(String[] spellings) {
        for (String name : spellings) {
            for (Field field : declared) {
                // Kotlin can quote a keyword.
                if (field.getName().equals(name) || field.getName().concat("_").equals(name)) {
                    return field;
                }
            }
        }
        return null;
    }

    /** Chooses the one that takes the most fields, or for a node, whose links are not yet known, the fewest. */
    boolean chooseConstructor(boolean fewest) {
        for (Constructor<?> candidate : owner.getDeclaredConstructors()) {
            int[] taken = sourcesOf(candidate);
            if (taken != null && (sources == null || taken.length < sources.length == fewest) && candidate.trySetAccessible()) {
                constructor = candidate;
                sources = taken;
                args = new Object[taken.length];
            }
        }
        return constructor != null && !Modifier.isAbstract(owner.getModifiers());
    }

    /** Parameters have no names here, so each takes the first field of its type that is left. */
    private int[] sourcesOf(Constructor<?> candidate) {
        List<Field> left = new ArrayList<>(declared);
        left.retainAll(Arrays.asList(all));
        Class<?>[] types = candidate.getParameterTypes();
        int[] taken = new int[types.length];
        for (int i = 0; i < taken.length; i++) {
            int at = 0;
            while (at < left.size() && left.get(at).getType() != types[i]) {
                at++;
            }
            taken[i] = at < left.size() ? Arrays.asList(all).indexOf(left.remove(at)) : -1;
            if (taken[i] < 0 && (types[i] != owner.getEnclosingClass() || plainConstructor(types[i]) == null)) {
                return null;
            }
        }
        return taken;
    }

    /** Takes the values of the first fields. The rest are left as the constructor sets them. */
    Object make(Object[] values) throws ReflectiveOperationException {
        for (int i = 0; i < args.length; i++) {
            args[i] = sources[i] < 0 ? instanceOf(owner.getEnclosingClass()) : sources[i] < values.length ? values[sources[i]] : null;
        }
        Object made = constructor.newInstance(args);
        for (int i = 0; i < values.length && !sealed; i++) {
            all[i].set(made, values[i]);
        }
        return made;
    }

    GavelNodes nodes() throws ReflectiveOperationException {
        if (nodes == null) {
            holdsIntegers = all[0].getType() == int.class || all[0].getType() == long.class;
            nodes = new GavelEmitter(this).emit();
        }
        return nodes;
    }

    static Constructor<?> plainConstructor(Class<?> type) {
        try {
            return type.getDeclaredConstructor();
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    /** Returns the run's one object of a class such as Solution. */
    static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
        if (!INSTANCES.containsKey(type)) {
            Constructor<?> plain = plainConstructor(type);
            plain.setAccessible(true);
            INSTANCES.put(type, plain.newInstance());
        }
        return INSTANCES.get(type);
    }
}
