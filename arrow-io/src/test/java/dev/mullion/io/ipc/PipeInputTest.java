package dev.mullion.io.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.Mullion;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Random;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Bodies that are too long to be allocated before their bytes arrive. */
class PipeInputTest {
    private static final int LENGTH = (17 << 20) + 3;

    private final BufferAllocator allocator = Mullion.newAllocator();

    @AfterEach
    void closeAllocator() {
        allocator.close();
    }

    @Test
    void aLongBodyTakesLittleMoreThanItsLength() throws IOException {
        byte[] bytes = new byte[LENGTH];
        new Random(1).nextBytes(bytes);
        ByteArrayInputStream stream = new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int from, int count) {
                assertThat(allocator.getAllocatedMemory()).isLessThan(LENGTH + Long.BYTES);
                return super.read(target, from, count);
            }
        };
        try (PipeInput pipe = new PipeInput(Channels.newChannel(stream));
                Input.Body body = pipe.body(LENGTH, allocator);
                ArrowBuf all = body.buffer(0, LENGTH)) {
            assertThat(all.nioBuffer(0, LENGTH).mismatch(ByteBuffer.wrap(bytes)))
                    .isEqualTo(-1);
        }
        assertThat(allocator.getPeakMemoryAllocation()).isLessThan(LENGTH * 13L / 10);
    }

    @Test
    void aLengthThatLiesTakesMemoryOnlyInProportionToWhatArrives() throws IOException {
        try (PipeInput pipe = new PipeInput(Channels.newChannel(new ByteArrayInputStream(new byte[LENGTH])))) {
            assertThatThrownBy(() -> pipe.body(Long.MAX_VALUE, allocator)).hasMessageContaining("cut short");
        }
        assertThat(allocator.getPeakMemoryAllocation()).isLessThan(5L * LENGTH);
    }
}
