package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.model.MullionException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** An immutable table of Java values. It holds no Arrow memory: each run makes its own allocator and closes it. */
public record TestTable(List<TestColumn> columns, Map<String, String> metadata) {
    /** Leaves each column room for the ids of dictionaries nested in it. */
    private static final int DICTIONARIES_PER_COLUMN = 10;

    /** This table and one more column, declared as its name, a space and its type. */
    public TestTable with(String declaration, Object... values) {
        String[] parts = declaration.split(" ", 2);
        return withColumn(parts[0], parts[1], values == null ? Collections.singletonList(null) : Arrays.asList(values));
    }

    public TestTable withColumn(String name, String type, List<?> values) {
        return with(TestColumn.of(TypeText.parse(name, type, (long) columns.size() * DICTIONARIES_PER_COLUMN), values));
    }

    public TestTable with(TestColumn column) {
        if (!columns.isEmpty() && column.values().size() != rowCount()) {
            throw new IllegalArgumentException(column + " should have " + rowCount() + " rows");
        }
        return new TestTable(Stream.concat(columns.stream(), Stream.of(column)).toList(), metadata);
    }

    /** This table with these as the first entries of a dictionary column's dictionary. */
    public TestTable withLevels(String name, Object... levels) {
        TestColumn old = column(name);
        TestColumn changed = new TestColumn(
                old.field(),
                old.values(),
                TestColumn.of(old.field(), List.of(levels)).values());
        return new TestTable(
                columns.stream()
                        .map(each -> each.name().equals(name) ? changed : each)
                        .toList(),
                metadata);
    }

    public TestTable take(List<Integer> rows) {
        return new TestTable(columns.stream().map(column -> column.take(rows)).toList(), metadata);
    }

    public int rowCount() {
        return columns.isEmpty() ? 0 : columns.get(0).values().size();
    }

    public List<String> names() {
        return columns.stream().map(TestColumn::name).toList();
    }

    public TestColumn column(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no column " + name + " in " + names()));
    }

    public List<Object> values(String name) {
        return column(name).values();
    }

    public String type(String name) {
        return column(name).type();
    }

    public TestTable sql(String request) {
        return apply(Mullion.sql(request));
    }

    /** The plan's result on this table as one root. {@link Run} has the other ways. */
    public TestTable apply(WindowPlan plan) {
        return Run.DEFAULT.apply(plan, this);
    }

    public List<String> warnings(WindowPlan plan) {
        return asRoot((root, dictionaries, allocator) -> plan.warnings(root.getSchema(), dictionaries));
    }

    /** This table as an IPC stream whose batches take these sizes in turn; without any, as one batch. */
    public byte[] toStream(int... batchRows) {
        return StreamEncoder.encode(this, batchRows);
    }

    /** A reader of {@link #toStream}, which is the caller's to close. */
    public ArrowReader reader(BufferAllocator allocator, int... batchRows) {
        return new ArrowStreamReader(new ByteArrayInputStream(toStream(batchRows)), allocator);
    }

    /** Lends this table as one root, then closes it and checks that nothing leaked, after a failure too. */
    public <T> T asRoot(RootUser<T> user) {
        try (BufferAllocator allocator = new RootAllocator()) {
            try (ArrowReader reader = reader(allocator)) {
                reader.loadNextBatch();
                return user.use(reader.getVectorSchemaRoot(), reader, allocator);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (MullionException e) {
                assertThat(allocator.getAllocatedMemory())
                        .as("bytes leaked by %s", e)
                        .isZero();
                throw e;
            }
        }
    }

    /** What a test does with a borrowed root. */
    public interface RootUser<T> {
        T use(VectorSchemaRoot root, DictionaryProvider dictionaries, BufferAllocator allocator) throws IOException;
    }

    @Override
    public String toString() {
        return columns.stream().map(TestColumn::toString).collect(Collectors.joining("\n"));
    }
}
