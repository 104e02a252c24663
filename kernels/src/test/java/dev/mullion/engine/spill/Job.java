package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.dialect.sql.SqlParser;
import dev.mullion.engine.column.stream.TableReader;
import dev.mullion.engine.function.Registry;
import dev.mullion.engine.plan.Plan;
import dev.mullion.engine.plan.Planner;
import dev.mullion.model.Options;
import dev.mullion.model.TableSource;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/** A request on a table in batches. However a run ends, it must have freed its memory and closed its files. */
final class Job {
    private final String sql;
    private final Input input;
    private final byte[] stream;

    enum Input {
        FILE,
        STREAM
    }

    Job(String sql, TestTable table, Input input, int... batchRows) {
        this.sql = sql;
        this.input = input;
        stream = table.toStream(batchRows);
    }

    static Options limit(long bytes) {
        return Options.defaults().withMemoryLimit(bytes);
    }

    TestTable run(Options options, TestDisk disk) {
        return run(options, disk, AllocationListener.NOOP);
    }

    /** @param listener hears the run's own allocations, and not the input's */
    TestTable run(Options options, TestDisk disk, AllocationListener listener) {
        try (BufferAllocator root = new RootAllocator();
                BufferAllocator own = root.newChildAllocator("run", listener, 0, Long.MAX_VALUE)) {
            TableSource source = () -> new ArrowStreamReader(new ByteArrayInputStream(stream), root);
            try (ArrowReader first = source.open();
                    ArrowReader result = start(first, source, own, options, disk)) {
                return Tables.read(result);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                assertThat(root.getAllocatedMemory()).as("bytes leaked").isZero();
                assertThat(disk.openFiles()).as("files left").isZero();
            }
        }
    }

    private ArrowReader start(
            ArrowReader first, TableSource source, BufferAllocator allocator, Options options, TestDisk disk)
            throws IOException {
        Plan plan = new Planner(first.getVectorSchemaRoot().getSchema(), first, Registry.byName())
                .plan(SqlParser.parse(sql, Map.of()));
        BatchRun run = new BatchRun(plan, first, input == Input.FILE ? source : null, allocator, options, disk);
        return new TableReader(allocator, plan.schema(), first, run);
    }

    @Override
    public String toString() {
        return sql + " on a " + input;
    }
}
