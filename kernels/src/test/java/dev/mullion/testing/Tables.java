package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.util.DictionaryUtility;

/**
 * Makes {@link TestTable}s from literals and from Arrow data.
 *
 * <pre>{@code
 * TestTable out = Tables.of("g utf8", "a", "a").with("x int32", 1, null).sql("count(x) OVER (PARTITION BY g) AS n");
 * assertThat(out.values("n")).containsExactly(1L, 1L);
 * }</pre>
 *
 * {@link TypeText} lists the types, and {@link Values} the Java values that stand for them.
 */
public final class Tables {
    private Tables() {}

    /** A table of one column, declared as its name, a space and its type. */
    public static TestTable of(String declaration, Object... values) {
        return empty().with(declaration, values);
    }

    /** A table to add columns to. */
    public static TestTable empty() {
        return new TestTable(List.of(), Map.of());
    }

    public static TestTable read(VectorSchemaRoot root) {
        return read(root, new DictionaryProvider.MapDictionaryProvider());
    }

    public static TestTable read(VectorSchemaRoot root, DictionaryProvider dictionaries) {
        List<TestColumn> columns = new ArrayList<>();
        for (int i = 0; i < root.getFieldVectors().size(); i++) {
            assertThat(root.getVector(i).getValueCount())
                    .as("rows of column %d", i)
                    .isEqualTo(root.getRowCount());
            Field field = root.getSchema().getFields().get(i);
            columns.add(new TestColumn(
                    withValueTypes(field, dictionaries), BatchDecoder.values(root.getVector(i), dictionaries)));
        }
        return new TestTable(columns, root.getSchema().getCustomMetadata());
    }

    public static TestColumn read(FieldVector vector, DictionaryProvider dictionaries) {
        return new TestColumn(
                withValueTypes(vector.getField(), dictionaries), BatchDecoder.values(vector, dictionaries));
    }

    /** All remaining batches as one table. The reader stays open. */
    public static TestTable read(ArrowReader reader) {
        try {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            List<TestTable> batches = new ArrayList<>();
            while (reader.loadNextBatch()) {
                batches.add(read(root, reader));
            }
            List<TestColumn> columns = new ArrayList<>();
            for (Field field : root.getSchema().getFields()) {
                List<Object> values = new ArrayList<>();
                batches.forEach(batch ->
                        values.addAll(batch.columns().get(columns.size()).values()));
                columns.add(new TestColumn(withValueTypes(field, reader), values));
            }
            return new TestTable(columns, root.getSchema().getCustomMetadata());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Field withValueTypes(Field field, DictionaryProvider dictionaries) {
        return DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>());
    }
}
