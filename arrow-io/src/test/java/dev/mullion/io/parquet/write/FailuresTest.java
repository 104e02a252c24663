package dev.mullion.io.parquet.write;

import static dev.mullion.io.parquet.write.Tables.INT64;
import static dev.mullion.io.parquet.write.Tables.field;
import static dev.mullion.io.parquet.write.Tables.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.ParquetCompression;
import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each failure must leave no file and no memory. */
class FailuresTest extends WriterTest {
    @AfterEach
    void nothingIsLeft() {
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void typesAreRefusedBeforeTheFirstBatch() throws IOException {
        ArrowType struct = new ArrowType.Struct();
        assertRefused(field("x", new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO)), "\"x\"", "interval");
        assertRefused(field("x", struct, field("y", struct)), "\"x.y\"", "a struct with no fields");
        assertRefused(field("x", struct, field("y", INT64), field("y", INT64)), "\"x\"", "two fields named \"y\"");
        assertRefused(field("x", new ArrowType.Decimal(5, -2, 128)), "\"x\"", "decimal128(5, -2)");
        assertRefused(field("x", new ArrowType.Decimal(5, 6, 128)), "\"x\"", "decimal128(5, 6)");
    }

    private void assertRefused(Field field, String column, String type) throws IOException {
        try (ArrowReader table = Tables.of(field, List.of(List.of()), allocator)) {
            assertThatThrownBy(() -> ArrowFiles.write(table, folder.resolve("out.parquet"), allocator))
                    .isInstanceOf(RequestException.class)
                    .hasMessageContainingAll("column " + column, type);
            assertThat(table.loadNextBatch())
                    .as("the first batch is still there")
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "legacy-unions.arrows, column \"sparse\": Parquet cannot hold the type union",
        "twin-columns.arrow, two columns of one name",
        "no-columns.arrow, a table with no columns"
    })
    void tablesAreRefused(String name, String message) {
        assertThatThrownBy(() -> write(ArrowFiles.open(LAYOUTS.resolve(name), allocator), ParquetCompression.NONE))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(message);
    }

    @Test
    void valuesThatWouldChangeAreErrors() {
        assertFails(required("x", INT64), Arrays.asList(1L, null), "not nullable");
        assertFails(
                field("x", new ArrowType.Timestamp(TimeUnit.SECOND, null)), List.of(Long.MIN_VALUE / 999), "overflow");
        assertFails(field("x", new ArrowType.Time(TimeUnit.SECOND, 32)), List.of(3_000_000L), "overflow");
        assertFails(field("x", new ArrowType.Date(DateUnit.MILLISECOND)), List.of(86_400_001L), "whole number of days");
        assertFails(field("x", new ArrowType.Decimal(2, 0, 128)), List.of(new BigDecimal(128)), "more digits");
    }

    private void assertFails(Field field, List<?> values, String reason) {
        assertThatThrownBy(() -> write(field, values))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("column \"x\"", reason);
    }

    @Test
    void aFailingOutputEndsTheRun() {
        IOException full = new IOException("full");
        assertThatThrownBy(() -> writeSeveralRowGroups(() -> {
                    throw full;
                }))
                .isSameAs(full);
    }

    @Test
    void anInterruptEndsTheRun() {
        assertThatThrownBy(() -> writeSeveralRowGroups(Thread.currentThread()::interrupt))
                .isInstanceOf(ClosedByInterruptException.class);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anyAllocationMayFail() throws IOException {
        AtomicInteger left = new AtomicInteger();
        AllocationListener failing = new AllocationListener() {
            @Override
            public void onPreAllocation(long size) {
                if (left.getAndDecrement() == 0) {
                    throw new IllegalStateException("no memory");
                }
            }
        };
        Field field = field("x", new ArrowType.List(), field("item", new ArrowType.Decimal(9, 0, 128)));
        int failures = 0;
        for (boolean done = false; !done; ) {
            left.set(failures);
            try (BufferAllocator child = allocator.newChildAllocator("writer", failing, 0, Long.MAX_VALUE);
                    ArrowReader table = Tables.of(field, List.of(List.of(List.of(BigDecimal.ONE))), allocator)) {
                ParquetWriter.write(
                        table,
                        Channels.newChannel(OutputStream.nullOutputStream()),
                        ParquetCompression.SNAPPY,
                        2,
                        child);
                done = true;
            } catch (IllegalStateException e) {
                assertThat(e).hasMessage("no memory").hasNoSuppressedExceptions();
                failures++;
            }
        }
        assertThat(failures).isGreaterThan(8);
    }

    /** A small allocator makes small row groups, so the first is written while others are being encoded. */
    private void writeSeveralRowGroups(Encoders.Errand onOutput) throws IOException {
        List<Long> batch = new Random(13).longs(20_000).boxed().toList();
        OutputStream output = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                onOutput.run();
            }
        };
        try (BufferAllocator small = Mullion.newAllocator(8 << 20);
                ArrowReader table = Tables.of(field("x", INT64), Collections.nCopies(10, batch), allocator);
                ArrowReader result =
                        Mullion.sql("SELECT x, x AS y, x AS z FROM t").apply(table, allocator)) {
            ParquetWriter.write(result, Channels.newChannel(output), ParquetCompression.SNAPPY, 3, small);
        }
    }
}
