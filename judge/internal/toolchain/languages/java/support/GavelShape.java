import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** A type of the problem, read from the words of the signature. */
final class GavelShape {
    // An enum and its switches would be three more classes for each run to load.
    static final int INT = 0, LONG = 1, FLOAT = 2, BOOL = 3, CHAR = 4, STRING = 5, BIGINT = 6, VOID = 7;
    static final int OPTION = 8, LIST = 9, SET = 10, LINKED = 11, BINTREE = 12, MAP = 13, TUPLE = 14, RECORD = 15;
    private static final List<String> KINDS = Arrays.asList(
        "int", "long", "float", "bool", "char", "string", "bigint", "void",
        "option", "list", "set", "linked", "bintree", "map", "tuple", "record");

    final int kind;
    final GavelShape[] parts;
    /** The spellings of each field of a record or a node. */
    final String[][] names;
    /** The fields of the class in which such a value was last returned. */
    GavelFields returned;

    GavelShape(Iterator<String> words) {
        kind = KINDS.indexOf(words.next());
        if (kind == RECORD) {
            words.next();
        }
        parts = new GavelShape[kind >= TUPLE ? Integer.parseInt(words.next()) : kind == MAP ? 2 : kind >= OPTION ? 1 : 0];
        if (kind == LINKED) {
            names = new String[][] {{"val"}, {"next"}};
        } else if (kind == BINTREE) {
            names = new String[][] {{"val"}, {"left"}, {"right"}};
        } else {
            names = new String[parts.length][];
        }
        for (int i = 0; i < parts.length; i++) {
            if (kind == RECORD) {
                names[i] = words.next().split(",");
            }
            parts[i] = new GavelShape(words);
        }
    }

    boolean isNode() {
        return kind == LINKED || kind == BINTREE;
    }
}
