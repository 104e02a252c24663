package dev.mullion.io.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileFormat;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.Test;

class JsonFuzzTest extends JsonTest {
    private final Random random = new Random(1);

    @Test
    void randomTablesComeBackThroughArrowAndAsAnArray() throws IOException {
        for (int table = 0; table < 40; table++) {
            List<String> rows =
                    Stream.generate(objects(3)).limit(1 + random.nextInt(300)).toList();
            Path path = file(String.join("\n", rows));
            assertThat(rows(path)).isEqualTo(rows);
            assertThat(rows(file(written(open(path), FileFormat.JSON)))).isEqualTo(rows);
            Path arrow = folder.resolve("out.arrow");
            try (ArrowReader reader = open(path)) {
                ArrowFiles.write(reader, arrow, allocator);
            }
            assertThat(rows(arrow)).isEqualTo(rows);
        }
    }

    @Test
    void aMutatedFileIsRefusedOrReadsAsATableThatSurvivesWriting() throws IOException {
        byte[] marks = "{}[]\",:\\-+.eE09 \ntnNu".getBytes(UTF_8);
        int refused = 0;
        int trials = 1500;
        for (int trial = 0; trial < trials; trial++) {
            byte[] bytes = Stream.generate(objects(2))
                    .limit(3)
                    .collect(Collectors.joining(",\n", "[", "]"))
                    .getBytes(UTF_8);
            bytes[1 + random.nextInt(bytes.length - 1)] =
                    random.nextInt(4) == 0 ? (byte) random.nextInt() : marks[random.nextInt(marks.length)];
            Path path = file(bytes);
            List<String> rows;
            try {
                rows = rows(path);
            } catch (DataException refusal) {
                assertThat(refusal).hasMessageStartingWith(path + ", line ").hasMessageNotContaining("Feature");
                refused++;
                continue;
            }
            assertThat(rows(file(String.join("\n", rows)))).isEqualTo(rows);
        }
        assertThat(refused).isBetween(trials / 2, trials - 50);
    }

    @Test
    void timestampsAreReadAsTheJdkWritesThem() {
        for (int i = 0; i < 5000; i++) {
            Instant instant = Instant.ofEpochSecond(random.nextLong(-60_000_000_000L, 250_000_000_000L))
                    .plusNanos(random.nextInt(1000) * (long) Math.pow(10, random.nextInt(7)));
            ZoneOffset offset = ZoneOffset.ofTotalSeconds(900 * random.nextInt(-72, 73));
            assertThat(IsoDates.parse(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(offset))))
                    .isEqualTo(new Moment(instant.getEpochSecond(), instant.getNano(), true, true));
        }
    }

    /** A source of objects of one random type, spelled as the writer spells them. */
    private Supplier<String> objects(int depth) {
        List<Supplier<String>> members = Stream.generate(() -> nullable(values(depth - 1)))
                .limit(1 + random.nextInt(4))
                .toList();
        return () -> IntStream.range(0, members.size())
                .mapToObj(i -> "\"k" + i + "\":" + members.get(i).get())
                .collect(Collectors.joining(",", "{", "}"));
    }

    private Supplier<String> arrays(int depth) {
        Supplier<String> items = nullable(values(depth - 1));
        return () -> Stream.generate(items).limit(random.nextInt(5)).collect(Collectors.joining(",", "[", "]"));
    }

    private Supplier<String> values(int depth) {
        List<String> pieces = List.of("a", "é", "😀", "\\\"", "\\\\", "\\n", " ", "7");
        return switch (random.nextInt(depth > 0 ? 9 : 5)) {
            case 0 -> () -> Boolean.toString(random.nextBoolean());
            case 1 -> () -> Long.toString(random.nextLong() >> random.nextInt(64));
            case 2 -> () -> Double.toString(random.nextInt(1_000_000) / 64.0);
            case 3 -> () -> "\"" + LocalDate.ofEpochDay(random.nextInt(-50_000, 50_000)) + "\"";
            case 4 ->
                () -> random.ints(random.nextInt(12), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining("", "\"", "\""));
            case 5, 6 -> arrays(depth);
            default -> objects(depth);
        };
    }

    /** Some sources are nearly all null, so that vectors must grow past long gaps. */
    private Supplier<String> nullable(Supplier<String> values) {
        double nulls = random.nextInt(5) == 0 ? 0.99 : 0.2;
        return () -> random.nextDouble() < nulls ? "null" : values.get();
    }
}
