import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** A type of the problem, as a parameter of the contestant's takes it. */
final class GavelType {
    final int kind;
    /** The class of the values to make. It is null for an option that is a plain reference. */
    Class<?> made;
    GavelType[] parts;
    /** Set where the class is the contestant's. */
    GavelFields fields;

    private final Class<?> declared;
    /** Also takes an Object, a type variable, or a list that is no ArrayList. */
    private final boolean loose;

    private GavelType(int kind, Class<?> declared, boolean loose) {
        this.kind = kind;
        this.declared = declared;
        this.loose = loose;
    }

    /** Returns null unless each type fits its shape. The last type serves all further shapes. */
    static GavelType[] ofEach(GavelShape[] shapes, Type[] types, boolean loose) {
        GavelType[] all = new GavelType[shapes.length];
        for (int i = 0; i < all.length; i++) {
            Type type = types[Math.min(i, types.length - 1)];
            type = type instanceof WildcardType ? ((WildcardType) type).getUpperBounds()[0] : type;
            all[i] = new GavelType(shapes[i].kind, erasure(type), loose);
            if (!all[i].fit(shapes[i], type)) {
                return null;
            }
        }
        return all;
    }

    private static Class<?> erasure(Type type) {
        if (type instanceof Class) {
            return (Class<?>) type;
        } else if (type instanceof ParameterizedType) {
            return erasure(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(erasure(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return erasure(((TypeVariable<?>) type).getBounds()[0]);
    }

    /** Returns what an array or a generic type holds. */
    private Type[] arguments(Type type) {
        if (type instanceof GenericArrayType) {
            return new Type[] {((GenericArrayType) type).getGenericComponentType()};
        } else if (type instanceof ParameterizedType && declared != Comparable.class) {
            Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
            if (arguments.length > 0) {
                return arguments;
            }
        }
        return new Type[] {declared.isArray() ? declared.getComponentType() : Object.class};
    }

    private boolean fit(GavelShape shape, Type type) {
        switch (kind) {
            case GavelShape.INT:
                return is(int.class, Integer.class) || is(long.class, Long.class);
            case GavelShape.LONG:
                return is(long.class, Long.class);
            case GavelShape.FLOAT:
                return is(double.class, Double.class);
            case GavelShape.BOOL:
                return is(boolean.class, Boolean.class);
            case GavelShape.CHAR:
                return is(char.class, Character.class) || is(null, String.class);
            case GavelShape.STRING:
                return is(null, String.class);
            case GavelShape.BIGINT:
                return is(null, BigInteger.class);
            case GavelShape.OPTION:
                made = declared == Optional.class ? declared : null;
                return !declared.isPrimitive() && holds(shape, made == null ? new Type[] {type} : arguments(type));
            case GavelShape.LIST:
                return (isSequence() || loose && takes(LinkedList.class)) && holds(shape, arguments(type));
            case GavelShape.SET:
                return (takes(LinkedHashSet.class) || takes(TreeSet.class) || isSequence()) && holds(shape, arguments(type));
            case GavelShape.MAP:
                return (takes(LinkedHashMap.class) || takes(TreeMap.class)) && holds(shape, arguments(type));
            case GavelShape.TUPLE:
                boolean standard = isSequence() || shape.parts.length == 2 && takes(AbstractMap.SimpleEntry.class);
                return standard ? holds(shape, arguments(type)) : hasFields(shape, type);
            default:
                return hasFields(shape, type);
        }
    }

    private boolean is(Class<?> primitive, Class<?> boxed) {
        made = boxed;
        return declared == primitive || declared == boxed || loose && declared.isAssignableFrom(boxed);
    }

    private boolean takes(Class<?> collection) {
        made = collection;
        return declared.isAssignableFrom(collection);
    }

    private boolean isSequence() {
        return takes(declared.isArray() ? declared : ArrayList.class);
    }

    private boolean holds(GavelShape shape, Type[] types) {
        parts = ofEach(shape.parts, types, loose);
        return parts != null;
    }

    private boolean hasFields(GavelShape shape, Type type) {
        made = declared;
        fields = new GavelFields(declared, shape);
        if (fields.lacking != null || !fields.chooseConstructor(shape.isNode())) {
            return false;
        }
        Type[] types = new Type[shape.parts.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = fields.all[i].getGenericType();
            int variable = Arrays.asList(declared.getTypeParameters()).indexOf(types[i]);
            if (variable >= 0 && type instanceof ParameterizedType) {
                types[i] = arguments(type)[variable];
            }
        }
        return holds(shape, types);
    }
}
