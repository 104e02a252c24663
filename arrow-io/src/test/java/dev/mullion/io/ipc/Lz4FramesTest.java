package dev.mullion.io.ipc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG.Bits;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Lz4FramesTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 15, 16, 17, 300, 65_535, 65_537, 300_000})
    void decodesWhatLz4JavaEncodes(int length) throws IOException {
        byte[] plain = mixed(length);
        assertThat(decode(frame(plain), length)).isEqualTo(plain);
        assertThat(decode(frame(plain, Bits.BLOCK_CHECKSUM, Bits.CONTENT_CHECKSUM, Bits.CONTENT_SIZE), length))
                .isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 70_000, 9_000_000})
    void encodesWhatLz4JavaDecodes(int length) throws IOException {
        byte[] plain = mixed(length);
        try (BufferAllocator allocator = new RootAllocator();
                ArrowBuf source = Buffers.filled(allocator, length, buffer -> buffer.setBytes(0, plain));
                ArrowBuf target = allocator.buffer(Lz4Frames.maxEncodedLength(length))) {
            byte[] frame = new byte[(int) Lz4Frames.encode(source, target, 0)];
            target.getBytes(0, frame);
            assertThat(Arrays.equals(new LZ4FrameInputStream(new ByteArrayInputStream(frame)).readAllBytes(), plain))
                    .isTrue();
        }
    }

    @Test
    void refusesAnyOtherLengthAndAnyPrefix() throws IOException {
        byte[] frame = frame(mixed(500));
        assertThat(decode(frame, 499)).isNull();
        assertThat(decode(frame, 501)).isNull();
        for (int cut = 0; cut < frame.length; cut++) {
            assertThat(decode(Arrays.copyOf(frame, cut), 500))
                    .as("cut at %d", cut)
                    .isNull();
        }
    }

    @Test
    void aChangedByteIsRefusedOrHarmlessUnderAChecksum() throws IOException {
        byte[] plain = mixed(2000);
        byte[] frame = frame(plain, Bits.CONTENT_CHECKSUM);
        Random random = new Random(1);
        for (int at = 7; at < frame.length; at++) {
            byte[] changed = frame.clone();
            changed[at] = (byte) (changed[at] + 1 + random.nextInt(255));
            assertThat(decode(changed, plain.length)).as("byte %d", at).isIn(null, plain);
        }
    }

    private static byte[] decode(byte[] frame, int length) {
        return Lz4FuzzTarget.decode(frame, length, (byte) 0x5A);
    }

    private static byte[] frame(byte[] plain, Bits... features) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Bits[] bits = Stream.concat(Stream.of(Bits.BLOCK_INDEPENDENCE), Stream.of(features))
                .toArray(Bits[]::new);
        try (OutputStream out = new LZ4FrameOutputStream(bytes, BLOCKSIZE.SIZE_64KB, plain.length, bits)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    /** Noise and repeats at near and far distances, in short and long stretches. */
    private static byte[] mixed(int length) {
        Random random = new Random(length);
        byte[] bytes = new byte[length];
        int at = 0;
        while (at < length) {
            int distance =
                    random.nextBoolean() ? 0 : Math.min(at, 1 + random.nextInt(random.nextBoolean() ? 12 : 5000));
            for (int end = Math.min(length, at + 1 + random.nextInt(random.nextInt(8) == 0 ? 600 : 24));
                    at < end;
                    at++) {
                bytes[at] = distance == 0 ? (byte) random.nextInt() : bytes[at - distance];
            }
        }
        return bytes;
    }
}
