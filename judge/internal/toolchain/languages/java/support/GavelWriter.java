import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Encodes the results. Running it flushes it. */
final class GavelWriter implements Runnable {
    private final FileOutputStream result;
    private final byte[] buffer = new byte[1 << 16];
    private int size;

    /**
     * Java has no public way to a descriptor by its number. Opening java.io to reflection slows the
     * JVM's start by a third, so that is done only for the JDKs that retire Unsafe.
     */
    GavelWriter() throws ReflectiveOperationException {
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
        result = new FileOutputStream(descriptor);
    }

    @Override
    public void run() {
        try {
            flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void flush() throws IOException {
        result.write(buffer, 0, size);
        size = 0;
    }

    void item(char tag, long word) throws IOException {
        if (size > buffer.length - 9) {
            flush();
        }
        byte[] to = buffer;
        int at = size;
        to[at] = (byte) tag;
        to[at + 1] = (byte) word;
        to[at + 2] = (byte) (word >> 8);
        to[at + 3] = (byte) (word >> 16);
        to[at + 4] = (byte) (word >> 24);
        to[at + 5] = (byte) (word >> 32);
        to[at + 6] = (byte) (word >> 40);
        to[at + 7] = (byte) (word >> 48);
        to[at + 8] = (byte) (word >> 56);
        size = at + 9;
    }

    void text(char tag, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        item(tag, bytes.length);
        if (bytes.length <= buffer.length - size) {
            System.arraycopy(bytes, 0, buffer, size, bytes.length);
            size += bytes.length;
        } else {
            flush();
            result.write(bytes);
        }
    }

    void error(Throwable error) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
            text.append(type.getSimpleName()).append(' ');
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        text('e', text.append('\n').append(message, 0, Math.min(message.length(), 200)).toString());
    }

    void write(Object value, GavelShape shape) throws IOException, ReflectiveOperationException {
        if (value instanceof Integer) {
            item('i', (Integer) value);
        } else if (value == null) {
            item('n', 0);
        } else if (value instanceof Long || value instanceof Short || value instanceof Byte) {
            item('i', ((Number) value).longValue());
        } else if (value instanceof Double || value instanceof Float) {
            item('f', Double.doubleToRawLongBits(((Number) value).doubleValue()));
        } else if (value instanceof Boolean) {
            item('b', (Boolean) value ? 1 : 0);
        } else if (value instanceof Character) {
            item('r', (Character) value);
        } else if (value instanceof String) {
            text('s', (String) value);
        } else {
            writeObject(value, shape);
        }
    }

    private void writeObject(Object value, GavelShape shape) throws IOException, ReflectiveOperationException {
        int kind = shape.kind;
        boolean sequence = value instanceof List || value.getClass().isArray() || kind == GavelShape.SET && value instanceof Collection;
        if (kind == GavelShape.OPTION) {
            write(unwrap(value), shape.parts[0]);
        } else if (sequence && (kind == GavelShape.LIST || kind == GavelShape.SET || kind == GavelShape.TUPLE)) {
            writeArray(value instanceof Collection ? ((Collection<?>) value).toArray() : value, shape.parts);
        } else if (value instanceof Map.Entry && kind == GavelShape.TUPLE) {
            writeEntry((Map.Entry<?, ?>) value, shape);
        } else if (value instanceof Map && kind == GavelShape.MAP) {
            item('l', ((Map<?, ?>) value).size());
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                writeEntry(entry, shape);
            }
        } else if (value instanceof Map && kind == GavelShape.RECORD) {
            writeTable((Map<?, ?>) value, shape);
        } else if (kind >= GavelShape.TUPLE || shape.isNode()) {
            writeFields(value, shape);
        } else if (value instanceof BigInteger) {
            text('g', value.toString());
        } else {
            describe(value, "");
        }
    }

    private static Object unwrap(Object value) {
        if (value instanceof OptionalInt) {
            return ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
        } else if (value instanceof OptionalLong) {
            return ((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null;
        } else if (value instanceof OptionalDouble) {
            return ((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null;
        }
        return value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
    }

    private void describe(Object value, String lacking) throws IOException {
        String name = value.getClass().getSimpleName();
        text('x', (name.matches("(?i)[aeiou].*") ? "an " : "a ") + name + lacking);
    }

    /** The last shape serves all further items. */
    private void writeArray(Object array, GavelShape[] shapes) throws IOException, ReflectiveOperationException {
        int length = Array.getLength(array);
        item('l', length);
        if (array instanceof int[]) {
            for (int n : (int[]) array) {
                item('i', n);
            }
        } else if (array instanceof long[]) {
            for (long n : (long[]) array) {
                item('i', n);
            }
        } else {
            for (int i = 0; i < length; i++) {
                write(array instanceof Object[] ? ((Object[]) array)[i] : Array.get(array, i), shapes[Math.min(i, shapes.length - 1)]);
            }
        }
    }

    private void writeEntry(Map.Entry<?, ?> entry, GavelShape shape) throws IOException, ReflectiveOperationException {
        item('l', 2);
        write(entry.getKey(), shape.parts[0]);
        write(entry.getValue(), shape.parts[1]);
    }

    private void writeTable(Map<?, ?> table, GavelShape shape) throws IOException, ReflectiveOperationException {
        Object[] values = new Object[shape.parts.length];
        for (int i = 0; i < values.length; i++) {
            for (Map.Entry<?, ?> entry : table.entrySet()) {
                values[i] = Arrays.asList(shape.names[i]).contains(entry.getKey()) ? entry.getValue() : values[i];
            }
        }
        writeArray(values, shape.parts);
    }

    private void writeFields(Object value, GavelShape shape) throws IOException, ReflectiveOperationException {
        if (shape.returned == null || shape.returned.owner != value.getClass()) {
            shape.returned = new GavelFields(value.getClass(), shape);
        }
        Field[] fields = shape.returned.all;
        if (shape.returned.lacking != null) {
            describe(value, shape.returned.lacking);
        } else if (shape.kind == GavelShape.LINKED) {
            writeLinked(value, shape.returned.nodes(), shape.parts[0]);
        } else if (shape.kind == GavelShape.BINTREE) {
            writeTree(value, shape.returned.nodes(), shape.parts[0]);
        } else {
            item('l', fields.length);
            for (int i = 0; i < fields.length; i++) {
                write(fields[i].get(value), shape.parts[i]);
            }
        }
    }

    /** Returns -1 for a cycle. A mark moves on after ever more steps, so a walk round one comes back to it. */
    private static long countNodes(Object head, GavelNodes nodes) throws ReflectiveOperationException {
        long count = 0;
        for (Object node = head, mark = null; node != null; node = nodes.get1(node)) {
            if (node == mark) {
                return -1;
            }
            count++;
            mark = (count & count - 1) == 0 ? node : mark;
        }
        return count;
    }

    private void writeLinked(Object head, GavelNodes nodes, GavelShape shape) throws IOException, ReflectiveOperationException {
        long count = countNodes(head, nodes);
        item(count < 0 ? 'c' : 'l', Math.max(count, 0));
        for (Object node = head; count > 0; count--, node = nodes.get1(node)) {
            writeVal(node, nodes, shape);
        }
    }

    private void writeVal(Object node, GavelNodes nodes, GavelShape shape) throws IOException, ReflectiveOperationException {
        if (nodes.fields.holdsIntegers) {
            item('i', nodes.val(node));
        } else {
            write(nodes.fields.all[0].get(node), shape);
        }
    }

    /** Subtrees may be shared, so each path from the root has a mark of its own. */
    private void writeTree(Object root, GavelNodes nodes, GavelShape shape) throws IOException, ReflectiveOperationException {
        item('t', 0);
        Object[] later = new Object[16];
        Object[] marks = new Object[16];
        int[] depths = new int[16];
        Object node = root;
        Object mark = null;
        for (int depth = 1, top = 0; ; ) {
            if (node == null) {
                item('n', 0);
                if (--top < 0) {
                    return;
                }
                node = later[top];
                mark = marks[top];
                depth = depths[top];
                continue;
            }
            if (node == mark) {
                item('c', 0);
                return;
            }
            writeVal(node, nodes, shape);
            mark = (depth & depth - 1) == 0 ? node : mark;
            depth++;
            Object left = nodes.get1(node);
            node = nodes.get2(node);
            if (left == null) {
                item('n', 0);
                continue;
            }
            if (top == later.length) {
                later = Arrays.copyOf(later, 2 * top);
                marks = Arrays.copyOf(marks, 2 * top);
                depths = Arrays.copyOf(depths, 2 * top);
            }
            later[top] = node;
            marks[top] = mark;
            depths[top++] = depth;
            node = left;
        }
    }
}
