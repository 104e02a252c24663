package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.WindowPlan;
import dev.mullion.model.MullionException;
import dev.mullion.model.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * One way to run a plan. None may change its result.
 *
 * @param tileRows scales every internal size, so that 2 or 4 cross all boundaries with a few hundred rows
 * @param batchRows the sizes that the input's batches take in turn, zero among them; if none, the input is one root
 */
public record Run(Options options, int tileRows, List<Integer> batchRows) {
    private static final String TILE_PROPERTY = "mullion.tileRows";

    public static final Run DEFAULT = new Run(Options.defaults(), Integer.getInteger(TILE_PROPERTY, 8192), List.of());

    public Run withOptions(Options options) {
        return new Run(options, tileRows, batchRows);
    }

    public Run withThreads(int threads) {
        return withOptions(options.withThreads(threads));
    }

    public Run withTileRows(int tileRows) {
        return new Run(options, tileRows, batchRows);
    }

    public Run withBatches(Integer... batchRows) {
        return new Run(options, tileRows, List.of(batchRows));
    }

    /** The plan's result. A leak fails the test, also when the plan throws. */
    public TestTable apply(WindowPlan plan, TestTable input) {
        return withTiles(() -> batchRows.isEmpty() ? applyToRoot(plan, input) : applyToBatches(plan, input));
    }

    /** Does the work with this run's tile size. */
    public <T> T withTiles(Supplier<T> work) {
        String before = System.setProperty(TILE_PROPERTY, Integer.toString(tileRows));
        try {
            return work.get();
        } finally {
            if (before == null) {
                System.clearProperty(TILE_PROPERTY);
            } else {
                System.setProperty(TILE_PROPERTY, before);
            }
        }
    }

    private TestTable applyToRoot(WindowPlan plan, TestTable input) {
        return input.asRoot((root, dictionaries, allocator) -> {
            try (VectorSchemaRoot result = plan.apply(root, dictionaries, allocator, options)) {
                return Tables.read(result, dictionaries);
            }
        });
    }

    private TestTable applyToBatches(WindowPlan plan, TestTable input) {
        int[] sizes = batchRows.stream().mapToInt(Integer::intValue).toArray();
        try (BufferAllocator allocator = new RootAllocator()) {
            try (ArrowReader source = input.reader(allocator, sizes);
                    ArrowReader result = plan.apply(source, allocator, options)) {
                return Tables.read(result);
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

    @Override
    public String toString() {
        return options.threads() + " threads, tiles of " + tileRows + ", "
                + (batchRows.isEmpty() ? "one root" : "batches of " + batchRows);
    }
}
