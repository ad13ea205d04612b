import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Decodes the calls. */
final class GavelReader {
    /** Says that a code point did not fit in a char. */
    boolean lostCharacter;

    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private final long[] words = new long[1 << 13];
    private int at;
    private int end;

    boolean fill() throws IOException {
        at = 0;
        end = System.in.readNBytes(buffer.array(), 0, buffer.capacity()) / 8;
        buffer.asLongBuffer().get(words, 0, end);
        return end > 0;
    }

    long word() throws IOException {
        if (at == end) {
            fill();
        }
        return words[at++];
    }

    Object[] readEach(GavelType[] types) throws IOException, ReflectiveOperationException {
        Object[] values = new Object[types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(types[i]);
        }
        return values;
    }

    private Object read(GavelType type) throws IOException, ReflectiveOperationException {
        if (type.made == Integer.class) {
            return (int) word();
        }
        switch (type.kind) {
            case GavelShape.INT:
            case GavelShape.LONG:
                return word();
            case GavelShape.FLOAT:
                return Double.longBitsToDouble(word());
            case GavelShape.BOOL:
                return word() != 0;
            case GavelShape.CHAR:
                return type.made == String.class ? Character.toString((int) word()) : (Object) readChar();
            case GavelShape.STRING:
                return readString();
            case GavelShape.BIGINT:
                return new BigInteger(readString());
            case GavelShape.OPTION:
                Object value = word() == 0 ? null : read(type.parts[0]);
                return type.made == null ? value : Optional.ofNullable(value);
            case GavelShape.MAP:
                return readMap(type);
            case GavelShape.LINKED:
                return readLinked(type);
            case GavelShape.BINTREE:
                return readTree(type);
            case GavelShape.LIST:
            case GavelShape.SET:
                return readSequence(type, (int) word());
            default:
                if (type.made == AbstractMap.SimpleEntry.class) {
                    return new AbstractMap.SimpleEntry<>(read(type.parts[0]), read(type.parts[1]));
                }
                return type.fields == null ? readSequence(type, type.parts.length) : type.fields.make(readEach(type.parts));
        }
    }

    private char readChar() throws IOException {
        long point = word();
        lostCharacter |= point > Character.MAX_VALUE;
        return (char) point;
    }

    private String readString() throws IOException {
        byte[] bytes = new byte[(int) word()];
        long word = 0;
        for (int i = 0; i < bytes.length; i++) {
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

    private Object readSequence(GavelType type, int size) throws IOException, ReflectiveOperationException {
        Class<?> made = type.made;
        if (made == int[].class || made == long[].class) {
            return made == int[].class ? readInts(size) : readLongs(size);
        }
        int step = type.kind == GavelShape.TUPLE ? 1 : 0;
        if (!made.isArray()) {
            Collection<Object> items = made == ArrayList.class ? new ArrayList<>(size)
                : made == LinkedList.class ? new LinkedList<>() : made == TreeSet.class ? new TreeSet<>() : new LinkedHashSet<>();
            for (int i = 0; i < size; i++) {
                items.add(read(type.parts[i * step]));
            }
            return items;
        }
        Object array = Array.newInstance(made.getComponentType(), size);
        for (int i = 0; i < size; i++) {
            if (array instanceof Object[]) {
                ((Object[]) array)[i] = read(type.parts[i * step]);
            } else {
                Array.set(array, i, read(type.parts[i * step]));
            }
        }
        return array;
    }

    private Object readMap(GavelType type) throws IOException, ReflectiveOperationException {
        Map<Object, Object> map = type.made == TreeMap.class ? new TreeMap<>() : new LinkedHashMap<>();
        for (long left = word(); left > 0; left--) {
            map.put(read(type.parts[0]), read(type.parts[1]));
        }
        return map;
    }

    private Object readNode(GavelType type, GavelNodes nodes) throws IOException, ReflectiveOperationException {
        return type.fields.holdsIntegers ? nodes.make(word()) : type.fields.make(readEach(type.parts));
    }

    private Object readLinked(GavelType type) throws IOException, ReflectiveOperationException {
        GavelNodes nodes = type.fields.nodes();
        int size = (int) word();
        Object head = size == 0 ? null : readNode(type, nodes);
        for (Object last = head; size > 1; size--) {
            Object node = readNode(type, nodes);
            nodes.set1(last, node);
            last = node;
        }
        return head;
    }

    private Object readTree(GavelType type) throws IOException, ReflectiveOperationException {
        GavelNodes nodes = type.fields.nodes();
        Object[] all = new Object[(int) word()];
        for (int i = 0; i < all.length; i++) {
            all[i] = readNode(type, nodes);
        }
        word();
        link(all, nodes);
        return all.length == 0 ? null : all[0];
    }

    private void link(Object[] all, GavelNodes nodes) throws IOException, IllegalAccessException {
        int child = 1;
        for (Object node : all) {
            long sides = word();
            if ((sides & 1) != 0) {
                nodes.set1(node, all[child++]);
            }
            if ((sides & 2) != 0) {
                nodes.set2(node, all[child++]);
            }
        }
    }
}
