package dev.mullion.engine.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.Progress;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.OutOfMemoryException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A fault at each point of a run in turn. {@link Job} checks that nothing leaks. */
class FaultsTest {
    private static final TestTable TABLE = Tables.empty()
            .withColumn("g", "dictionary<utf8>", values(row -> "shop " + row % 5))
            .withColumn("x", "int64", values(row -> row * 7 % 11))
            .withColumn("note", "utf8", values(row -> "note " + row));

    static final List<Job> JOBS = List.of(
            new Job("SELECT *, sum(x) OVER (PARTITION BY g) AS r FROM t WHERE x > 1", TABLE, Job.Input.FILE, 12),
            new Job("SELECT g, lag(note) OVER () AS r FROM t ORDER BY x LIMIT 20", TABLE, Job.Input.STREAM, 12));

    @TempDir
    Path directory;

    private static List<Object> values(IntFunction<Object> ofRow) {
        return IntStream.range(0, 24).mapToObj(ofRow).toList();
    }

    private Options spilling() {
        return Job.limit(1_200).withThreads(1).withTempDirectory(directory);
    }

    @AfterEach
    void noFileIsLeft() {
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @FieldSource("JOBS")
    void aFailingDiskIsNamedWithItsReason(Job job) {
        for (int at : diskOperations(job)) {
            TestDisk full = new TestDisk(operation -> {
                if (operation >= at) {
                    throw new IOException("No space left on device");
                }
            });
            assertThatThrownBy(() -> job.run(spilling(), full))
                    .as("at operation %d", at)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("a temporary file in " + directory + ": No space left on device");
        }
    }

    @ParameterizedTest
    @FieldSource("JOBS")
    void anInterruptAtTheDiskCancels(Job job) {
        for (int at : diskOperations(job)) {
            TestDisk disk = new TestDisk(operation -> interruptIf(operation == at));
            assertCancelled(() -> job.run(spilling(), disk));
        }
    }

    private int[] diskOperations(Job job) {
        TestDisk disk = new TestDisk();
        job.run(spilling(), disk);
        assertThat(disk.operations()).isGreaterThan(50);
        return IntStream.range(0, disk.operations()).toArray();
    }

    @ParameterizedTest
    @FieldSource("JOBS")
    void anInterruptOrAnExceptionFromTheProgressCallbackEndsTheRun(Job job) {
        for (Options options : List.of(spilling(), Options.defaults())) {
            AtomicInteger reports = new AtomicInteger();
            job.run(options.withProgress((phase, fraction) -> reports.incrementAndGet()), new TestDisk());
            assertThat(reports).hasValueGreaterThan(5);
            // After the last report nothing is left to cancel.
            for (int at = 1; at < reports.get(); at++) {
                AtomicInteger untilInterrupt = new AtomicInteger(at);
                assertCancelled(() -> job.run(
                        options.withProgress((phase, fraction) -> interruptIf(untilInterrupt.decrementAndGet() == 0)),
                        new TestDisk()));

                AtomicInteger untilThrow = new AtomicInteger(at);
                RuntimeException stop = new IllegalStateException("stop");
                Options throwing = options.withProgress((phase, fraction) -> {
                    if (untilThrow.decrementAndGet() == 0) {
                        throw stop;
                    }
                });
                assertThatThrownBy(() -> job.run(throwing, new TestDisk())).isSameAs(stop);
            }
        }
    }

    private static void interruptIf(boolean condition) {
        if (condition) {
            Thread.currentThread().interrupt();
        }
    }

    private static void assertCancelled(Runnable run) {
        Throwable thrown = catchThrowable(run::run);
        assertThat(Thread.interrupted()).as("the flag stays set").isTrue();
        assertThat(thrown).isInstanceOf(CancellationException.class);
    }

    @ParameterizedTest
    @FieldSource("JOBS")
    void anAllocatorThatRunsOutGivesAnErrorOrTheRightResult(Job job) {
        for (Options options : List.of(spilling(), spilling().withMemoryLimit(1 << 30))) {
            Refusals none = new Refusals(allocation -> false);
            TestTable expected = job.run(options, new TestDisk(), none);
            assertThat(none.allocations).hasValueGreaterThan(10);
            for (int at : IntStream.range(0, none.allocations.get()).toArray()) {
                assertThatThrownBy(() -> job.run(options, new TestDisk(), new Refusals(allocation -> allocation >= at)))
                        .as("from allocation %d", at)
                        .isInstanceOf(DataException.class)
                        .hasMessageContaining("memory");
                try {
                    assertThat(job.run(options, new TestDisk(), new Refusals(allocation -> allocation == at)))
                            .isEqualTo(expected);
                } catch (DataException e) {
                    assertThat(e).hasMessageContaining("memory");
                }
            }
        }
    }

    @Test
    void aRunThatOutgrowsItsEstimateStartsOverOnDisk() {
        Job job = new Job("rank() OVER (PARTITION BY x ORDER BY note) AS r", TABLE, Job.Input.STREAM, 12);
        AtomicInteger allocationsToGo = new AtomicInteger(-1);
        Options options = Options.defaults().withTempDirectory(directory).withProgress((phase, fraction) -> {
            if (phase == Progress.Phase.READING && fraction == 1) {
                allocationsToGo.set(1);
            }
        });
        TestDisk disk = new TestDisk();

        TestTable result = job.run(options, disk, new Refusals(allocation -> allocationsToGo.decrementAndGet() == 0));

        assertThat(disk.bytesWritten()).isPositive();
        assertThat(result).isEqualTo(job.run(Options.defaults(), new TestDisk()));
    }

    @Test
    void aMissingDirectoryIsNamed() {
        Path missing = directory.resolve("missing");
        assertThatThrownBy(() -> JOBS.get(0).run(spilling().withTempDirectory(missing), new TestDisk()))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(missing + ": no such directory");
    }

    private static final class Refusals implements AllocationListener {
        private final IntPredicate isRefused;
        private final AtomicInteger allocations = new AtomicInteger();

        Refusals(IntPredicate isRefused) {
            this.isRefused = isRefused;
        }

        @Override
        public void onPreAllocation(long size) {
            if (isRefused.test(allocations.getAndIncrement())) {
                throw new OutOfMemoryException("refused");
            }
        }
    }
}
