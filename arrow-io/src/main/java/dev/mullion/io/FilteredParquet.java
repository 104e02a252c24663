package dev.mullion.io;

import dev.mullion.io.ipc.Projection;
import dev.mullion.io.parquet.read.ParquetTable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A Parquet file without the row groups whose statistics show that the plan keeps none of their rows. */
final class FilteredParquet {
    private final ParquetTable table;
    private final BufferAllocator allocator;
    private final FileOptions options;
    private @Nullable RangeFilter filter;
    private @Nullable IntPredicate kept;
    private Set<String> indexed = Set.of();

    FilteredParquet(ParquetTable table, BufferAllocator allocator, FileOptions options) {
        this.table = table;
        this.allocator = allocator;
        this.options = options;
    }

    /** For one of many files, whose own columns do not tell what the plan's names mean. */
    void skipWhatIsDroppedBy(RangeFilter given) {
        filter = given;
        kept = null;
    }

    OptionalLong dictionaryBytes(String column) {
        return table.dictionaryBytes(column);
    }

    void keepDictionaries(Set<String> columns) {
        indexed = columns;
    }

    ArrowReader open(FileChannel channel, Projection projection) throws IOException {
        if (kept == null) {
            kept = candidates(table.schema());
        }
        return table.open(channel, projection, indexed, kept, options.threads(), allocator);
    }

    private IntPredicate candidates(Schema schema) throws IOException {
        RangeFilter used =
                filter != null ? filter : new RangeFilter(options.isForOneOfMany() ? null : options.plan(), schema);
        List<Field> fields = schema.getFields();
        Set<Integer> columns = IntStream.range(0, fields.size())
                .filter(column -> used.columns().contains(fields.get(column).getName()))
                .boxed()
                .collect(Collectors.toSet());
        if (columns.isEmpty()) {
            return group -> true;
        }
        try (ArrowReader bounds = table.bounds(new Projection(columns), allocator)) {
            bounds.loadNextBatch();
            return used.candidates(bounds.getVectorSchemaRoot(), allocator);
        }
    }

    /** The place in the file of a row that was read. */
    long rowInFile(long row) {
        long[] sizes = table.rowGroupSizes();
        long place = row;
        long start = 0;
        for (int group = 0; group < sizes.length && start <= place; start += sizes[group++]) {
            place += kept == null || kept.test(group) ? 0 : sizes[group];
        }
        return place;
    }
}
