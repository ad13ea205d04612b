import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Calls a contestant's function. Arguments: its class, then the signature. */
final class GavelDriver {
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private final long[] words = new long[1 << 13];
    private int at;
    private int end;
    private FileOutputStream result;

    private GavelDriver() {}

    public static void main(String[] args) throws Throwable {
        String[] kinds = Arrays.copyOfRange(args, 3, args.length);
        Method method = find(Class.forName(args[0], false, GavelDriver.class.getClassLoader()), args[1].split(","), kinds);
        GavelDriver driver = new GavelDriver();
        if (!driver.fill()) {
            return;
        }
        driver.word();
        Object[] values = new Object[kinds.length];
        for (int i = 0; i < kinds.length; i++) {
            values[i] = driver.read(method.getGenericParameterTypes()[i]);
        }
        Object returned = call(method, values);
        driver.result = openResult();
        driver.buffer.clear();
        if (method.getReturnType() == void.class) {
            driver.text('x', "nothing");
        } else {
            driver.write(returned, Integer.parseInt(args[2]));
        }
        driver.flush();
    }

    private static void refuse(String reason) {
        System.err.println("cannot call the function: ".concat(reason));
        System.exit(1);
    }

    private static Method find(Class<?> owner, String[] names, String[] kinds) {
        for (String name : names) {
            for (Method method : owner.getDeclaredMethods()) {
                Type[] types = method.getGenericParameterTypes();
                boolean fit = method.getName().equals(name) && types.length == kinds.length;
                for (int i = 0; fit && i < kinds.length; i++) {
                    fit = fits(types[i], kinds[i]);
                }
                if (fit) {
                    return method;
                }
            }
        }
        refuse("the parameters of " + names[0] + " do not have the problem's types");
        return null;
    }

    private static Object call(Method method, Object[] values) throws Throwable {
        try {
            Object receiver = null;
            if (!Modifier.isStatic(method.getModifiers())) {
                Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            method.setAccessible(true);
            return method.invoke(receiver, values);
        } catch (NoSuchMethodException e) {
            refuse("its class has no constructor without parameters");
            return null;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    /**
     * Java has no public way to a descriptor by its number. Opening java.io to reflection slows the
     * JVM's start by a third, so that is done only for the JDKs that retire Unsafe.
     */
    private static FileOutputStream openResult() throws ReflectiveOperationException {
        FileDescriptor descriptor = new FileDescriptor();
        Field number = FileDescriptor.class.getDeclaredField("fd");
        if (Runtime.version().feature() >= 23) {
            number.setAccessible(true);
            number.setInt(descriptor, 3);
        } else {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object offset = type.getMethod("objectFieldOffset", Field.class).invoke(instance.get(null), number);
            type.getMethod("putInt", Object.class, long.class, int.class).invoke(instance.get(null), descriptor, offset, 3);
        }
        return new FileOutputStream(descriptor);
    }

    /** Returns what an array or a List holds, and null for any other type. */
    private static Type element(Type type) {
        if (type instanceof Class) {
            return ((Class<?>) type).getComponentType();
        }
        if (type instanceof ParameterizedType && ((Class<?>) ((ParameterizedType) type).getRawType()).isAssignableFrom(ArrayList.class)) {
            return ((ParameterizedType) type).getActualTypeArguments()[0];
        }
        return null;
    }

    private static boolean fits(Type type, String kind) {
        boolean isLong = type == long.class || type == Long.class;
        switch (kind.charAt(0)) {
            case '[':
                return element(type) != null && fits(element(type), kind.substring(1));
            case 'i':
                return type == int.class || type == Integer.class || isLong;
            case 'l':
                return isLong;
            case 'f':
                return type == double.class || type == Double.class;
            case 'b':
                return type == boolean.class || type == Boolean.class;
            default:
                return type == String.class;
        }
    }

    private boolean fill() throws IOException {
        at = 0;
        end = System.in.readNBytes(buffer.array(), 0, buffer.capacity()) / 8;
        buffer.asLongBuffer().get(words, 0, end);
        return end > 0;
    }

    private long word() throws IOException {
        if (at == end) {
            fill();
        }
        return words[at++];
    }

    private Object read(Type type) throws IOException {
        long word = word();
        int size = (int) word;
        if (type == int.class || type == Integer.class) {
            return size;
        } else if (type == long.class || type == Long.class) {
            return word;
        } else if (type == double.class || type == Double.class) {
            return Double.longBitsToDouble(word);
        } else if (type == boolean.class || type == Boolean.class) {
            return word != 0;
        } else if (type == String.class) {
            return readString(size);
        } else if (type == int[].class) {
            return readInts(size);
        } else if (type == long[].class) {
            return readLongs(size);
        }
        return readList(type, size);
    }

    private String readString(int size) throws IOException {
        byte[] bytes = new byte[size];
        long word = 0;
        for (int i = 0; i < size; i++) {
            word = i % 8 == 0 ? word() : word >>> 8;
            bytes[i] = (byte) word;
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private int[] readInts(int size) throws IOException {
        int[] ints = new int[size];
        for (int i = 0; i < size; i++) {
            ints[i] = (int) word();
        }
        return ints;
    }

    private long[] readLongs(int size) throws IOException {
        long[] longs = new long[size];
        for (int i = 0; i < size; i++) {
            longs[i] = word();
        }
        return longs;
    }

    private Object readList(Type type, int size) throws IOException {
        Type element = element(type);
        if (!(type instanceof Class)) {
            List<Object> list = new ArrayList<>(size);
            for (int i = 0; i < size; i++) {
                list.add(read(element));
            }
            return list;
        }
        Object array = Array.newInstance((Class<?>) element, size);
        for (int i = 0; i < size; i++) {
            if (array instanceof Object[]) {
                ((Object[]) array)[i] = read(element);
            } else {
                Array.set(array, i, read(element));
            }
        }
        return array;
    }

    private void flush() throws IOException {
        result.write(buffer.array(), 0, buffer.position());
        buffer.clear();
    }

    private void item(char tag, long word) throws IOException {
        if (buffer.remaining() < 9) {
            flush();
        }
        buffer.put((byte) tag).putLong(word);
    }

    private void text(char tag, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        item(tag, bytes.length);
        if (bytes.length <= buffer.remaining()) {
            buffer.put(bytes);
        } else {
            flush();
            result.write(bytes);
        }
    }

    private void write(Object value, int depth) throws IOException {
        if (value instanceof Double || value instanceof Float) {
            item('f', Double.doubleToRawLongBits(((Number) value).doubleValue()));
        } else if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte
                || value instanceof BigInteger && ((BigInteger) value).bitLength() < 64) {
            item('i', ((Number) value).longValue());
        } else if (value instanceof Boolean) {
            item('b', (Boolean) value ? 1 : 0);
        } else if (value instanceof String || value instanceof Character) {
            text('s', value.toString());
        } else if (value == null) {
            text('x', "null");
        } else if (depth > 0 && (value instanceof List || value.getClass().isArray())) {
            writeList(value instanceof List ? ((Collection<?>) value).toArray() : value, depth - 1);
        } else {
            text('x', "a ".concat(value.getClass().getSimpleName()));
        }
    }

    private void writeList(Object array, int depth) throws IOException {
        int size = Array.getLength(array);
        item('l', size);
        if (array instanceof int[]) {
            for (int n : (int[]) array) {
                item('i', n);
            }
        } else if (array instanceof long[]) {
            for (long n : (long[]) array) {
                item('i', n);
            }
        } else {
            for (int i = 0; i < size; i++) {
                write(array instanceof Object[] ? ((Object[]) array)[i] : Array.get(array, i), depth);
            }
        }
    }
}
