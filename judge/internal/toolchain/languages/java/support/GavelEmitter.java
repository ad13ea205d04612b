import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Writes a subclass of GavelNodes into the package of a node's class, as chapter 4 of the JVM specification
 * lays it out. Reflection would take most of a run's time, as only the JIT's last tier makes it fast.
 */
final class GavelEmitter {
    private static final int ACONST_NULL = 0x01, LLOAD_1 = 0x1f, ALOAD_0 = 0x2a, ALOAD_1 = 0x2b, ALOAD_2 = 0x2c, DUP = 0x59;
    private static final int I2L = 0x85, L2I = 0x88, LRETURN = 0xad, ARETURN = 0xb0, RETURN = 0xb1, GETFIELD = 0xb4, PUTFIELD = 0xb5;
    private static final int INVOKEVIRTUAL = 0xb6, INVOKESPECIAL = 0xb7, NEW = 0xbb, CHECKCAST = 0xc0;
    private static final String OBJECT = "Ljava/lang/Object;";
    private static int classes;

    private final GavelFields fields;
    private final Class<?> owner;
    private final ByteBuffer constants = ByteBuffer.allocate(1 << 14);
    private final ByteBuffer methods = ByteBuffer.allocate(1 << 10);
    private final ByteBuffer code = ByteBuffer.allocate(1 << 7);
    private Object outer;
    private short constantCount;
    private short methodCount;

    GavelEmitter(GavelFields fields) {
        this.fields = fields;
        // A list may mix nodes of several subclasses.
        owner = fields.all[0].getDeclaringClass();
    }

    GavelNodes emit() throws ReflectiveOperationException {
        op(ALOAD_0).op(INVOKESPECIAL, member(10, GavelNodes.class, "<init>", "()V")).op(RETURN).endMethod("<init>", "()V");
        for (int i = 1; i < fields.all.length; i++) {
            Field link = fields.all[i];
            op(ALOAD_1).op(CHECKCAST, type(owner));
            endIf(access(link, "get"), ARETURN, "get" + i, "(" + OBJECT + ")" + OBJECT);
            op(ALOAD_1).op(CHECKCAST, type(owner)).op(ALOAD_2).op(CHECKCAST, type(link.getType()));
            endIf(access(link, "set"), RETURN, "set" + i, "(" + OBJECT + OBJECT + ")V");
        }
        Field val = fields.all[0];
        if (fields.holdsIntegers) {
            op(ALOAD_1).op(CHECKCAST, type(owner));
            endIf(access(val, "get") && convert(I2L), LRETURN, "val", "(" + OBJECT + ")J");
            endIf(construct() && op(DUP).op(LLOAD_1).convert(L2I) && access(val, "set"), ARETURN, "make", "(J)" + OBJECT);
        }
        short self = entry(7, text(owner.getName().replace('.', '/') + "$GavelNodes" + classes++));
        short base = type(GavelNodes.class);
        ByteBuffer file = ByteBuffer.allocate(constants.position() + methods.position() + 24);
        file.putInt(0xcafebabe).putInt(52).putShort((short) (constantCount + 1)).put(constants.flip());
        file.putShort((short) Modifier.PUBLIC).putShort(self).putShort(base).putInt(0).putShort(methodCount).put(methods.flip());
        Class<?> made = MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).defineClass(file.array());
        GavelNodes nodes = (GavelNodes) made.getConstructor().newInstance();
        nodes.fields = fields;
        nodes.outer = outer;
        return nodes;
    }

    private boolean convert(int op) {
        if (fields.all[0].getType() == int.class) {
            op(op);
        }
        return true;
    }

    private boolean construct() throws ReflectiveOperationException {
        Constructor<?> constructor = fields.constructor;
        if (constructor == null || fields.owner != owner || !isVisible(constructor)) {
            return false;
        }
        op(NEW, type(owner)).op(DUP);
        for (int source : fields.sources) {
            if (source < 0) {
                op(ALOAD_0).op(GETFIELD, member(9, GavelNodes.class, "outer", OBJECT)).op(CHECKCAST, type(owner.getEnclosingClass()));
                outer = GavelFields.instanceOf(owner.getEnclosingClass());
            } else if (source == 0) {
                op(LLOAD_1).convert(L2I);
            } else {
                op(ACONST_NULL);
            }
        }
        op(INVOKESPECIAL, member(10, owner, "<init>", descriptor(void.class, constructor.getParameterTypes())));
        return true;
    }

    /** Gets or sets a field, or a property of Kotlin's, and says whether it could. */
    private boolean access(Field field, String verb) {
        boolean gets = verb.equals("get");
        String name = field.getName();
        if (isVisible(field) && (gets || !Modifier.isFinal(field.getModifiers()))) {
            op(gets ? GETFIELD : PUTFIELD, member(9, owner, name, descriptor(field.getType())));
            return true;
        }
        name = verb + Character.toUpperCase(name.charAt(0)) + name.substring(1);
        String wanted = gets ? descriptor(field.getType(), new Class<?>[0]) : descriptor(void.class, new Class<?>[] {field.getType()});
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name) && isVisible(method) && descriptor(method.getReturnType(), method.getParameterTypes()).equals(wanted)) {
                op(INVOKEVIRTUAL, member(10, owner, name, wanted));
                return true;
            }
        }
        return false;
    }

    private boolean isVisible(Member member) {
        return member.getDeclaringClass() == owner && (member.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
    }

    private static String descriptor(Class<?> type) {
        return type == int.class ? "I" : type == long.class ? "J" : type == void.class ? "V" : "L" + type.getName().replace('.', '/') + ";";
    }

    private static String descriptor(Class<?> result, Class<?>[] params) {
        StringBuilder text = new StringBuilder("(");
        for (Class<?> param : params) {
            text.append(descriptor(param));
        }
        return text + ")" + descriptor(result);
    }

    private GavelEmitter op(int op) {
        code.put((byte) op);
        return this;
    }

    private GavelEmitter op(int op, short constant) {
        code.put((byte) op).putShort(constant);
        return this;
    }

    private void endIf(boolean complete, int last, String name, String descriptor) {
        if (complete) {
            op(last).endMethod(name, descriptor);
        }
        code.clear();
    }

    private void endMethod(String name, String descriptor) {
        final short stack = 8, locals = 3;
        methods.putShort((short) Modifier.PUBLIC).putShort(text(name)).putShort(text(descriptor)).putShort((short) 1).putShort(text("Code"));
        methods.putInt(12 + code.position()).putShort(stack).putShort(locals).putInt(code.position()).put(code.flip()).putInt(0);
        code.clear();
        methodCount++;
    }

    private short text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        constants.put((byte) 1).putShort((short) bytes.length).put(bytes);
        return ++constantCount;
    }

    private short entry(int tag, short... parts) {
        constants.put((byte) tag);
        for (short part : parts) {
            constants.putShort(part);
        }
        return ++constantCount;
    }

    private short type(Class<?> type) {
        return entry(7, text(type.getName().replace('.', '/')));
    }

    /** The tag is 9 for a field and 10 for a method. */
    private short member(int tag, Class<?> type, String name, String descriptor) {
        return entry(tag, type(type), entry(12, text(name), text(descriptor)));
    }
}
