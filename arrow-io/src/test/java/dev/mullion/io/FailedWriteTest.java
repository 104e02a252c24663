package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.io.ipc.IpcWriter;
import dev.mullion.io.staging.StagedFile;
import dev.mullion.model.DataException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailedWriteTest extends FileTest {
    private static final Path INPUT = PRODUCERS.resolve("pyarrow-dict-replacement.arrows");
    private static final WindowPlan NUMBERING = Mullion.sql("row_number() OVER () AS n");

    @Test
    void aDiskThatFillsAtAnyPointLeavesTheOldOutput() throws IOException {
        Path old = file("out.arrow", "old");
        for (int room = 0; room < 1000; room += 37) {
            int bytes = room;
            try (ArrowReader table = ArrowFiles.open(INPUT, allocator)) {
                assertThatThrownBy(() -> {
                            try (StagedFile file = StagedFile.open(old)) {
                                IpcWriter.writeFile(table, withRoom(file.channel(), bytes), allocator, Compression.LZ4);
                                file.commit();
                            }
                        })
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("No space left on device");
            }
            assertUntouched(old);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.arrow", "out.arrows", "out.csv"})
    void anInterruptLeavesTheOldOutput(String name) throws IOException {
        Path old = file(name, "old");
        try (ArrowReader table = ArrowFiles.open(INPUT, allocator);
                ArrowReader interrupted = new ChangedReader(
                        table, allocator, root -> Thread.currentThread().interrupt())) {
            assertThatThrownBy(() -> ArrowFiles.write(interrupted, old, allocator))
                    .isInstanceOf(ClosedByInterruptException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertUntouched(old);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "producers/pyarrow-dict-replacement.arrows",
                "producers/pyarrow-dict-delta.arrow",
                "producers/polars-categorical-zstd.arrow",
                "producers/polars.csv",
                "layouts/every-type-lz4.arrows"
            })
    void memoryThatRunsOutAtAnyAllocationLeavesTheOldOutputAndNoLeak(String name) throws IOException {
        Path input = PRODUCERS.resolveSibling(name);
        Path out = file("out.arrow", "old");
        int failures = 0;
        while (!runsWithAllocations(failures, input, out)) {
            assertUntouched(out);
            failures++;
        }
        assertThat(failures).isGreaterThan(5);
        assertThat(rows(out)).isEqualTo(rows(NUMBERING.apply(ArrowFiles.source(input, allocator), allocator)));
    }

    @Test
    void theOutputMayBeTheInput() throws IOException {
        Path path = copy(INPUT, "table.arrow", options);
        assertThat(rows(copy(path, "table.arrow", options.withCompression(Compression.ZSTD))))
                .isEqualTo(rows(INPUT));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aReplacedFileKeepsItsPermissionsAndTheLinksToIt() throws IOException {
        Path real =
                Files.setPosixFilePermissions(file("real.arrow", "old"), PosixFilePermissions.fromString("rw-r-----"));
        Files.createSymbolicLink(folder.resolve("link.arrow"), real);
        assertThat(copy(INPUT, "link.arrow", options)).isSymbolicLink();
        assertThat(rows(real)).hasSize(12);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
    }

    private boolean runsWithAllocations(int allowed, Path input, Path out) throws IOException {
        AtomicInteger left = new AtomicInteger(allowed);
        AllocationListener failing = new AllocationListener() {
            @Override
            public void onPreAllocation(long size) {
                if (left.getAndDecrement() <= 0) {
                    throw new OutOfMemoryException("no more memory");
                }
            }
        };
        try (BufferAllocator scarce = allocator.newChildAllocator("scarce", failing, 0, Long.MAX_VALUE)) {
            try (ArrowReader table = NUMBERING.apply(ArrowFiles.source(input, scarce), scarce)) {
                ArrowFiles.write(table, out, scarce, options.withCompression(Compression.LZ4));
                return true;
            } catch (OutOfMemoryException | DataException e) {
                assertThat(e).hasMessageContaining("memory").hasNoSuppressedExceptions();
                return false;
            }
        }
    }

    private void assertUntouched(Path old) throws IOException {
        assertThat(old).hasContent("old");
        assertThat(filesInFolder()).containsExactly(old.getFileName().toString());
    }

    private static WritableByteChannel withRoom(WritableByteChannel file, int bytes) {
        return Channels.newChannel(new FilterOutputStream(Channels.newOutputStream(file)) {
            private int room = bytes;

            @Override
            public void write(int b) throws IOException {
                if (room-- == 0) {
                    throw new IOException("No space left on device");
                }
                super.write(b);
            }
        });
    }
}
