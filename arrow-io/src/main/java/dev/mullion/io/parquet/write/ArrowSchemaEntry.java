package dev.mullion.io.parquet.write;

import dev.mullion.io.ipc.SchemaMessage;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.parquet.format.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * The footer's copy of the Arrow schema. Readers trust it, so a type that pyarrow or Polars would fail on or misread
 * gives way to the nearest that they restore.
 */
final class ArrowSchemaEntry {
    static final String KEY = "ARROW:schema";

    private final List<Column> columns;

    /** The first column in or after the field at hand. */
    private int next;

    private ArrowSchemaEntry(List<Column> columns) {
        this.columns = columns;
    }

    /** @param schema with one leaf for each of the columns, whose rows have all been written */
    static KeyValue of(Schema schema, List<Column> columns) {
        List<Field> fields = new ArrowSchemaEntry(columns).restorable(schema.getFields(), 0);
        byte[] message = SchemaMessage.encode(new Schema(fields, schema.getCustomMetadata()));
        return new KeyValue(KEY).setValue(Base64.getEncoder().encodeToString(message));
    }

    /** @param repetition the number of lists around the fields */
    private List<Field> restorable(List<Field> fields, int repetition) {
        List<Field> restorable = new ArrayList<>();
        for (Field field : fields) {
            boolean isLeaf = field.getChildren().isEmpty();
            Column column = columns.get(isLeaf ? next++ : next);
            int inside = field.getType() instanceof ArrowType.Struct ? repetition : repetition + 1;
            ArrowType type =
                    restorable(field.getType(), column.survey().nullFixedLists.get(inside));
            DictionaryEncoding encoding = isLeaf ? restorable(field.getDictionary(), column) : null;
            restorable.add(new Field(
                    field.getName(),
                    new FieldType(field.isNullable(), type, encoding, field.getMetadata()),
                    restorable(field.getChildren(), inside)));
        }
        return restorable;
    }

    private static ArrowType restorable(ArrowType type, boolean isNullFixedList) {
        return switch (type.getTypeID()) {
            case ListView -> ArrowType.List.INSTANCE;
            case LargeListView -> ArrowType.LargeList.INSTANCE;
            // pyarrow takes a null one for a list of the wrong size.
            case FixedSizeList -> isNullFixedList ? ArrowType.List.INSTANCE : type;
            // Polars would take the milliseconds in the pages for seconds.
            case Time ->
                ((ArrowType.Time) type).getUnit() == TimeUnit.SECOND
                        ? new ArrowType.Time(TimeUnit.MILLISECOND, 32)
                        : type;
            default -> type;
        };
    }

    /** A dictionary that was replaced may have outgrown its indices. */
    private static @Nullable DictionaryEncoding restorable(@Nullable DictionaryEncoding encoding, Column column) {
        if (encoding == null || !column.isCategorical()) {
            return null;
        }
        ArrowType.Int index = encoding.getIndexType();
        int bits = index.getBitWidth() - (index.getIsSigned() ? 1 : 0);
        return index.getBitWidth() >= Integer.SIZE || column.survey().mostDistinct <= 1L << bits
                ? encoding
                : new DictionaryEncoding(
                        encoding.getId(), encoding.isOrdered(), new ArrowType.Int(Integer.SIZE, index.getIsSigned()));
    }
}
