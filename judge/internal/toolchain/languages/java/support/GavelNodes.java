/** Uses the nodes of a list or a tree. A GavelEmitter overrides what it can with plain code. */
public class GavelNodes {
    GavelFields fields;
    /** The object around an inner class. */
    protected Object outer;

    protected GavelNodes() {}

    /** This and {@link #val} are for a node that holds an int or a long. */
    protected Object make(long val) throws ReflectiveOperationException {
        return fields.make(new Object[] {fields.all[0].getType() == int.class ? (Object) (int) val : (Object) val});
    }

    protected long val(Object node) throws IllegalAccessException {
        return fields.all[0].getLong(node);
    }

    /** Returns next or left. */
    protected Object get1(Object node) throws IllegalAccessException {
        return fields.all[1].get(node);
    }

    /** Returns right. */
    protected Object get2(Object node) throws IllegalAccessException {
        return fields.all[2].get(node);
    }

    protected void set1(Object node, Object other) throws IllegalAccessException {
        fields.all[1].set(node, other);
    }

    protected void set2(Object node, Object other) throws IllegalAccessException {
        fields.all[2].set(node, other);
    }
}
