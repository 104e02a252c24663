package dev.mullion.engine.column.type;

import java.util.HashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * Arrow Java has no vector for decimal32 or decimal64. In memory such a column is a decimal128, whose field's metadata
 * says how wide it is in a file. For a dictionary column, that mark is on the field of the indices.
 */
public final class DecimalWidth {
    /** The mark's key. Its value is 32 or 64. */
    public static final String KEY = "mullion:decimal_bits";

    private DecimalWidth() {}

    /** The bits that a file gives each value. A mark counts only on a decimal128 whose precision fits it. */
    public static int of(ArrowType.Decimal type, Map<String, String> metadata) {
        String mark = type.getBitWidth() == 128 ? metadata.get(KEY) : null;
        if ("32".equals(mark) && type.getPrecision() <= 9) {
            return 32;
        }
        return "64".equals(mark) && type.getPrecision() <= 18 ? 64 : type.getBitWidth();
    }

    /** The field of a dictionary's values, with the mark that its indices have. */
    public static Field inherit(Field values, Field indices) {
        String mark = indices.getMetadata().get(KEY);
        if (mark == null) {
            return values;
        }
        Map<String, String> metadata = new HashMap<>(values.getMetadata());
        metadata.put(KEY, mark);
        FieldType marked = new FieldType(values.isNullable(), values.getType(), values.getDictionary(), metadata);
        return new Field(values.getName(), marked, values.getChildren());
    }
}
