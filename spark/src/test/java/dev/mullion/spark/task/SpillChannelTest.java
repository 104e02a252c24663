package dev.mullion.spark.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillChannelTest {
    @Test
    void anEncryptedFileShowsNoPatternAndReadsBackFromAnyByte(@TempDir Path folder) throws IOException {
        Path path = Files.createFile(folder.resolve("spill"));
        byte[] plain = new byte[200_000];
        for (int i = 0; i < plain.length; i++) {
            plain[i] = (byte) (i % 7);
        }
        Random random = new Random(1);
        AtomicLong written = new AtomicLong();
        try (SpillChannel channel = new SpillChannel(
                Files.newByteChannel(path, StandardOpenOption.READ, StandardOpenOption.WRITE),
                true,
                written::addAndGet)) {
            ByteBuffer rest = ByteBuffer.wrap(plain).limit(0);
            while (rest.position() < plain.length) {
                channel.write(
                        rest.limit(Math.min(plain.length, rest.limit() + random.nextInt(1 << random.nextInt(18)))));
            }
            for (int i = 0; i < 50; i++) {
                int from = random.nextInt(plain.length);
                ByteBuffer into = ByteBuffer.allocate(random.nextInt(plain.length - from));
                channel.position(from);
                while (into.hasRemaining()) {
                    assertThat(channel.read(into)).isPositive();
                }
                assertThat(into.flip()).isEqualTo(ByteBuffer.wrap(plain, from, into.limit()));
            }
        }
        assertThat(written).hasValue(plain.length);
        byte[] stored = Files.readAllBytes(path);
        long distinctLongs = IntStream.range(0, stored.length / Long.BYTES)
                .mapToLong(index -> ByteBuffer.wrap(stored).getLong(index * Long.BYTES))
                .distinct()
                .count();
        assertThat(distinctLongs).isEqualTo(plain.length / Long.BYTES);
    }
}
