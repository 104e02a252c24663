package dev.mullion.model;

import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The extension type {@code mullion.u4}: integers from 0 to 15, stored as uint8 since Arrow has no 4-bit integer. */
public final class U4 {
    private static final String KEY = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;
    private static final String NAME = "mullion.u4";
    private static final ArrowType STORAGE = new ArrowType.Int(8, false);

    private U4() {}

    /** A nullable u4 field. Its {@code createVector} gives a {@code UInt1Vector}. */
    public static Field field(String name) {
        Map<String, String> metadata = Map.of(KEY, NAME, ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA, "");
        return new Field(name, new FieldType(true, STORAGE, null, metadata), null);
    }

    /** Whether the field has this extension type, stored as uint8. */
    public static boolean isU4(Field field) {
        return NAME.equals(field.getMetadata().get(KEY)) && STORAGE.equals(field.getType());
    }
}
