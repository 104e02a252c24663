package dev.mullion.testing;

import dev.mullion.engine.column.type.DecimalWidth;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The same values as a column has, stored in another way. */
public final class StoredForms {
    private StoredForms() {}

    /** Run-end encoded, with run ends of so many bits. */
    public static TestColumn inRuns(TestColumn column, int bits) {
        Field own = column.field();
        List<Field> children = List.of(
                Field.notNullable("run_ends", new ArrowType.Int(bits, true)),
                new Field("values", own.getFieldType(), own.getChildren()));
        return new TestColumn(
                new Field(own.getName(), FieldType.nullable(ArrowType.RunEndEncoded.INSTANCE), children),
                column.values());
    }

    /** A decimal128 as a decimal256 of the greatest precision, or marked as a decimal32 or decimal64. */
    public static TestColumn withBits(TestColumn decimals, int bits) {
        Field own = decimals.field();
        ArrowType.Decimal type = (ArrowType.Decimal) own.getType();
        FieldType changed = bits == 256
                ? new FieldType(true, new ArrowType.Decimal(76, type.getScale(), 256), own.getDictionary())
                : new FieldType(true, type, own.getDictionary(), Map.of(DecimalWidth.KEY, Integer.toString(bits)));
        return new TestColumn(new Field(own.getName(), changed, null), decimals.values());
    }
}
