package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs with {@code --state}. */
@Timeout(120)
class StateTest {
    private static final String SUM = "sum(x) OVER (PARTITION BY k ORDER BY t) AS s";
    private static final String LEAD = SUM + ", lead(x) OVER (PARTITION BY k ORDER BY t) AS n";

    @TempDir
    Path folder;

    private String sql = SUM;
    private String input = "";
    private String out = "";
    private String err = "";
    private Consumer<StreamJob.Step> steps = step -> {};

    /** Arguments are parted by spaces, and one that starts with / is a file of the folder. */
    private int mullion(String line) {
        Stream<String> given = Stream.of(line.split(" ", -1)).map(word -> word.startsWith("/") ? folder + word : word);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = Main.run(
                new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), output, errors, false),
                steps,
                Stream.concat(given, line.startsWith("run") ? Stream.of("--sql", sql) : Stream.empty())
                        .toArray(String[]::new));
        out = output.toString(UTF_8);
        err = errors.toString(UTF_8).replace(folder.toString(), "");
        return status;
    }

    private String succeeds(String line) {
        assertThat(mullion(line)).as(() -> line + ": " + err).isZero();
        return out;
    }

    private void refuses(String line, int status, String... words) throws IOException {
        Map<String, String> before = contents();
        assertThat(mullion(line)).as(() -> line + ": " + err).isEqualTo(status);
        assertThat(err).contains(words);
        assertThat(contents()).isEqualTo(before);
    }

    private Map<String, String> contents() throws IOException {
        Map<String, String> contents = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(path -> !path.toString().endsWith(".lock")).toList()) {
                contents.put(
                        file.getFileName().toString(),
                        Files.isDirectory(file) ? "" : Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return contents;
    }

    /** Lines are parted by spaces, and ' is a double quote. */
    private void write(String name, String lines) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), lines.replace(' ', '\n').replace('\'', '"') + "\n");
    }

    private String day(String name, String lines) throws IOException {
        write(name, lines);
        return succeeds("run /" + name + " --state /s --format csv").strip().replace('\n', ' ');
    }

    private static List<String> rows(String csv) {
        return csv.lines().skip(1).toList();
    }

    private static List<String> randomRows(int day, int count) {
        Random random = new Random(day);
        return IntStream.range(0, count)
                .mapToObj(i -> "k" + random.nextInt(7) + "," + (100 * day + random.nextInt(100)) + ","
                        + random.nextInt(999) / 7.0)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            parquet | 1g   | lead(x) OVER (PARTITION BY k ORDER BY t) AS a, avg(x) OVER (ORDER BY t RANGE 150 PRECEDING) AS b
            arrow   | 2m   | lag(x) OVER (PARTITION BY k ORDER BY t, x) AS a
            csv     | 2m   | lag(x) OVER (PARTITION BY k ORDER BY t, x) AS a, lead(x) OVER (ORDER BY t) AS b
            jsonl   | 2m   | SELECT *, sum(x) OVER (ORDER BY t + 1 ROWS 2 PRECEDING) AS a FROM f WHERE x > 9
            arrows  | 2m   | row_number() OVER (PARTITION BY k) AS a
            """)
    void daysInAnyOrderEqualOneRun(String format, String limit, String request) throws IOException {
        List<String> found = new ArrayList<>();
        for (int day = 0; day < 3; day++) {
            write("text.csv", "k,t,x " + String.join(" ", randomRows(day, 4000)));
            Files.createDirectories(folder.resolve("days"));
            sql = "SELECT * FROM f";
            succeeds("run /text.csv -o /days/" + day + "." + format);
            sql = request;
            found.addAll(rows(
                    succeeds("run /days/" + day + "." + format + " --state /s --format csv --memory-limit " + limit)));
        }
        found.addAll(rows(succeeds("run --state /s --finish --format csv")));
        assertThat(found.stream().sorted().toList())
                .isEqualTo(rows(succeeds("run /days --format csv")).stream()
                        .sorted()
                        .toList());
        refuses("run --state /s --finish -o /o.csv", 2, "/s: the stream has finished");
    }

    @Test
    void rowsKeepTheirOrderAcrossFiles() throws IOException {
        write("a/k=x/1.csv", "t,x 2,1");
        write("a/k=x/2.csv", "t,x 1,2");
        write("b/k=7/1.csv", "t,x 4,1");
        write("b/k=8/1.csv", "t,x 4,1");
        assertThat(rows(succeeds("run /a --state /s --format csv"))).containsExactly("2,1,x,3", "1,2,x,2");
        assertThat(rows(succeeds("run /b --state /s --format csv"))).containsExactly("4,1,7,1", "4,1,8,1");
        write("b/k=9/1.csv", "t,x 5,1");
        refuses("run /b --state /s -o /o.csv", 1, "/b/k=7/1.csv: the state /s has had this input before");
    }

    /** A copy of the folder at a step is what a kill leaves, since nothing is cleaned up. */
    @ParameterizedTest
    @EnumSource
    void aKilledRunCanBeRunAgain(StreamJob.Step kill, @TempDir Path left) throws IOException {
        sql = LEAD;
        day("1.csv", "k,t,x a,1,1 a,2,2");
        write("2.csv", "k,t,x a,4,8 a,0,0 a,3,4");
        String job = "run /2.csv --state /s -o /o.csv --late-rows /late.csv";
        steps = step -> {
            if (step == kill) {
                copyFolderTo(left);
            }
        };
        succeeds(job);
        assertThat(err).contains("1 late row set aside in /late.csv", "1 row waiting in /s");
        steps = step -> {};
        folder = left;
        assertThat(mullion(job)).isEqualTo(kill == StreamJob.Step.STATE_IN_PLACE ? 1 : 0);
        assertThat(contents())
                .containsEntry("o.csv", "k,t,x,s,n\na,2,2,3,4\na,3,4,7,8\n")
                .containsEntry("late.csv", "k,t,x\na,0,0\n");
        assertThat(rows(succeeds("run --state /s --finish --format csv"))).containsExactly("a,4,8,15,");
    }

    private void copyFolderTo(Path target) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, target.resolve(folder.relativize(file)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(x) OVER (ORDER BY t)              | --threads 1
            sum(x) OVER (ORDER BY t)              | --lateness 5
            sum(x) OVER (ORDER BY t)              | --late-rows /late.csv
            sum(x) OVER (ROWS UNBOUNDED PRECEDING) | --stream
            """)
    void anInputIsNeverCountedTwice(String request, String flags) throws IOException {
        sql = request;
        write("1.csv", "t,x 1,1 2,2");
        write("2.csv", "t,x 3,1 4,2");
        String rest = " --state /s -o /o.csv " + flags;
        succeeds("run /1.csv" + rest);
        succeeds("run /2.csv" + rest);
        refuses("run /2.csv" + rest, 1, "has had this input before");
        refuses("run /1.csv" + rest, 1, "has had this input before");
        input = "t,x\n3,1\n4,2\n";
        refuses("run -" + rest, 1, "has had this input before");
    }

    @Test
    void aPreviewLeavesTheState() throws IOException {
        day("1.csv", "k,t,x a,1,1");
        write("2.csv", "k,t,x a,2,2");
        refuses("run /2.csv --state /s", 0, "/s stays as it was");
        assertThat(out).contains("a  2  2  3");
    }

    @Test
    void aSecondRunIsKeptOut() throws IOException {
        write("1.csv", "k,t,x a,1,1");
        List<String> refusals = new ArrayList<>();
        steps = step -> {
            steps = other -> {};
            refusals.add(mullion("run /1.csv --state /s -o /p.csv") + " " + err.strip());
        };
        succeeds("run /1.csv --state /s -o /o.csv");
        assertThat(refusals).containsOnly("1 mullion: /s: another run is using this state");
    }

    @Test
    void refusalsNameTheirCause() throws IOException {
        day("1.csv", "k,t,x a,1,1");
        write("2.csv", "k,t,x a,2,1 a,1,5");
        write("3.csv", "k,t a,2");
        write("4.csv", "k,t,x,y a,2,1,1");
        refuses(
                "run /2.csv --state /s -o /o.csv",
                1,
                "row 2: the row is late",
                "again with a --lateness",
                "--late-rows");
        refuses(
                "run /3.csv --state /s -o /o.csv",
                2,
                "/3.csv has another schema than the state /s",
                "lacks the column \"x\"");
        refuses("run /4.csv --state /s -o /o.csv", 2, "\"y\" is new");
        refuses("run /2.csv --state /s -o /s --format csv", 2, "both the state and the output");
        refuses("run /2.csv --state /2.csv -o /o.csv", 2, "both the state and an input");
        refuses("run /2.csv --state /s -o /2.csv", 2, "both the output and an input");
        refuses("run /2.csv --state /3.csv -o /o.csv", 1, "/3.csv: this is not a checkpoint");
        refuses("run /2.csv --state /s --lateness 1month", 2, "--lateness takes");
        refuses("run /2.csv --finish", 2, "--finish needs --state");
        refuses("run --state /s", 2, "Missing required parameter: 'INPUT'");
        sql = LEAD;
        refuses("run /2.csv --state /s -o /o.csv", 2, "/s: the checkpoint is of another request");
        byte[] state = Files.readAllBytes(folder.resolve("s"));
        Files.write(folder.resolve("s"), Arrays.copyOf(state, state.length - 20));
        refuses("run /2.csv --state /s -o /o.csv", 1, "/s: the checkpoint is damaged");
        refuses("show /s", 1, "/s: the checkpoint is damaged");
    }

    @Test
    void laterCsvIsReadWithTheTypesOfTheState() throws IOException {
        assertThat(day("0.csv", "k,t,x")).isEqualTo("k,t,x,s");
        assertThat(day("1.csv", "k,t,x 007,2024-01-01T10:00:00,0.5 7,2024-01-01T10:00:00,1"))
                .endsWith(",1.0,1.0");
        assertThat(day("2.csv", "x,t,k 2,2024-01-02,7")).isEqualTo("k,t,x,s 7,2024-01-02T00:00:00,2.0,3.0");
        assertThat(day("3.csv", "k,t,x 007,2024-01-03T10:00:00,")).endsWith(" 007,2024-01-03T10:00:00,,0.5");
        assertThat(day("4.csv", "k,t,x")).isEqualTo("k,t,x,s");
        assertThat(day("5.csv", "k,t,x")).isEqualTo("k,t,x,s");
    }

    @Test
    void laterJsonIsReadWithTheTypesOfTheState() throws IOException {
        day("1.jsonl", "{'k':'7','t':1,'x':0.5,'o':{'a':[0.5],'b':'z'}}");
        assertThat(day("2.jsonl", "{'x':2,'t':2,'k':7}")).endsWith(" 7,2,2.0,,2.5");
        assertThat(day("3.json", "[{'k':'7','t':3,'o':{'a':[1]}}]"))
                .contains("[1.0]")
                .endsWith(",2.5");
        assertThat(day("4.json", "[]")).isEqualTo("k,t,x,o,s");
        assertThat(day("5.jsonl", "")).isEqualTo("k,t,x,o,s");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2.csv   | k,t,x 7,2,1.5           | line 2: column "x": "1.5" does not fit int64 | --types x=float64
            2.csv   | k,t,x 7,2,1 007,3,1     | line 3: column "k": "007" would lose         | --types k=text
            2.jsonl | {'k':7,'t':2,'x':1.5}   | line 1: column "x": 1.5 does not fit int64   | --types x=float64
            2.jsonl | {'k':'007','t':2,'x':1} | line 1: column "k": "007" does not fit int64 | --types k=text
            """)
    void aValueThatTheStateCannotHoldIsRefused(String name, String lines, String cause, String fix) throws IOException {
        day("1.csv", "k,t,x 7,1,1");
        write(name, lines);
        refuses("run /" + name + " --state /s -o /o.csv", 1, cause, "the state /s", fix);
    }

    @Test
    void anEmptyColumnOfTheFirstDayIsPointedOut() throws IOException {
        day("1.csv", "k,t,x a,1,");
        assertThat(err).contains("column \"x\" has no value");
        write("2.csv", "k,t,x a,2,1.5");
        refuses("run /2.csv --state /s -o /o.csv", 2, "--types x=float64");
    }

    @Test
    void showDescribesAState() throws IOException {
        write("1.csv", "k,t,x a,2024-01-01T10:00:00,1 b,2024-01-01T10:30:00,2");
        succeeds("run /1.csv --state /s -o /o.csv --lateness 10min");
        assertThat(succeeds("show /s"))
                .contains(
                        "format version 1",
                        SUM,
                        "rows seen: 2",
                        "rows waiting: 1",
                        "watermark: t before 2024-01-01 10:20",
                        "x: int64");
    }
}
