package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs with {@code --stream}. */
@Timeout(120)
class PipesTest {
    private static final String SUM = "sum(x) OVER (ROWS UNBOUNDED PRECEDING) AS s";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    /** What had been written each time that the command waited for input. */
    private final List<byte[]> seenWhenQuiet = new ArrayList<>();

    /** Gives one burst at a time, and never says that the next is there. */
    private final class Bursts extends InputStream {
        private final Iterator<byte[]> bursts;
        private ByteArrayInputStream burst = new ByteArrayInputStream(new byte[0]);

        Bursts(List<byte[]> bursts) {
            this.bursts = bursts.iterator();
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int at, int count) {
            if (burst.available() == 0) {
                seenWhenQuiet.add(out.toByteArray());
                burst = bursts.hasNext() ? new ByteArrayInputStream(bursts.next()) : burst;
            }
            return burst.read(into, at, count);
        }

        @Override
        public int available() {
            return burst.available();
        }
    }

    private int stream(List<byte[]> bursts, String... flags) {
        String[] arguments = Stream.concat(Stream.of("run", "-", "--stream"), Stream.of(flags))
                .toArray(String[]::new);
        return Main.run(new Console(new Bursts(bursts), out, err, false), arguments);
    }

    private static List<byte[]> texts(String... bursts) {
        return Stream.of(bursts)
                .map(text -> text.replace('\'', '"').getBytes(UTF_8))
                .toList();
    }

    private static byte[] converted(byte[] table, String format) {
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        Console console = new Console(new ByteArrayInputStream(table), result, OutputStream.nullOutputStream(), false);
        assertThat(Main.run(console, "run", "-", "--sql", "SELECT * FROM t", "--format", format))
                .isZero();
        return result.toByteArray();
    }

    @ParameterizedTest
    @CsvSource({"csv, jsonl", "jsonl, arrows", "arrows, csv"})
    void resultsLeaveBeforeTheNextRowsCome(String from, String to) {
        List<byte[]> bursts = from.equals("csv")
                ? texts("x\n1\n", "2\n")
                : from.equals("jsonl")
                        ? texts("{'x':1}", "\n{'x':\n2}\n")
                        : texts("x\n1\n", "x\n2\n").stream()
                                .map(text -> converted(text, from))
                                .toList();
        assertThat(stream(bursts, "--sql", SUM, "--format", to))
                .as(err::toString)
                .isZero();
        assertThat(new String(converted(seenWhenQuiet.get(1), "csv"), UTF_8)).isEqualTo("x,s\n1,1\n");
        assertThat(new String(converted(seenWhenQuiet.get(2), "csv"), UTF_8)).isEqualTo("x,s\n1,1\n2,3\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFk;x\r\n'a\n;''b';1.5\r\n5' é;2\r\n\r\n007;\r\n;4",
                "k,x\ra,1\rb,2\r",
                "{'k':'}\\'{é','x':1.5}\n\n{\n'x':2\n}{'k':7,'x':null}\n",
                "[{'x':1},\n{'x':2.5}]"
            })
    void textMayBeCutAnywhere(String text) {
        byte[] whole = texts(text).get(0);
        Console console = new Console(new ByteArrayInputStream(whole), out, err, false);
        assertThat(Main.run(console, "run", "-", "--sql", SUM, "--format", "jsonl"))
                .isZero();
        String expected = out.toString(UTF_8);
        out.reset();
        List<byte[]> bytes = IntStream.range(0, whole.length)
                .mapToObj(i -> new byte[] {whole[i]})
                .toList();
        assertThat(stream(bytes, "--sql", SUM, "--format", "jsonl"))
                .as(err::toString)
                .isZero();
        assertThat(out.toString(UTF_8)).isEqualTo(expected);
    }

    @Test
    void aPreviewSaysThatItWaitsForTheEnd() {
        assertThat(stream(texts("x\n1\n", "2\n"), "--sql", SUM)).isZero();
        assertThat(err.toString(UTF_8)).contains("only when the input ends", "--format csv");
        assertThat(out.toString(UTF_8)).endsWith("2 rows\n");
    }

    @Test
    void aLaterRowThatDoesNotFitIsNamed() {
        assertThat(stream(texts("x\n1\n", "2\n", "3\n4.5\n"), "--sql", SUM, "--format", "csv"))
                .isEqualTo(1);
        assertThat(stream(texts("{'x':1}\n", "{'x':2}\n{'x':'a'}\n"), "--sql", SUM, "--format", "csv"))
                .isEqualTo(1);
        assertThat(stream(texts("{'x':1}\n", "{'x':2,'y':1}\n"), "--sql", SUM, "--format", "csv"))
                .isEqualTo(2);
        assertThat(err.toString(UTF_8))
                .contains("line 5: column \"x\": \"4.5\" does not fit int64", "--types x=float64")
                .contains("line 3: column \"x\": \"a\" does not fit int64", "from line 2", "\"y\" is new");
    }

    @Test
    void aDeclaredKeyMayComeLater() {
        assertThat(stream(
                        texts("{'k':1}\n", "{'k':2,'x':0.5}\n"),
                        "--sql",
                        SUM,
                        "--types",
                        "x=float64",
                        "--format",
                        "csv"))
                .as(err::toString)
                .isZero();
        assertThat(out.toString(UTF_8)).isEqualTo("k,x,s\n1,,\n2,0.5,0.5\n");
    }

    @Test
    void rowsWaitForTheLatenessAndLaterOnesAreSetAside(@TempDir Path folder) {
        Path late = folder.resolve("late.jsonl");
        List<byte[]> bursts = texts("t\n10\n", "8\n", "20\n", "9\n");
        assertThat(stream(
                        bursts,
                        "--sql",
                        "lag(t) OVER (ORDER BY t) AS p",
                        "--lateness",
                        "5",
                        "--late-rows",
                        late.toString(),
                        "--format",
                        "csv"))
                .isZero();
        assertThat(out.toString(UTF_8)).isEqualTo("t,p\n10,8\n8,\n20,10\n");
        assertThat(late).hasContent("{\"t\":9}");
        assertThat(err.toString(UTF_8)).contains("1 late row set aside");
    }
}
