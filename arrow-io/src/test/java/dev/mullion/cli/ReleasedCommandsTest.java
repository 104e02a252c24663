package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, flags and exit statuses that scripts rely on. Add rows, but never change or remove one. */
class ReleasedCommandsTest {
    private static final String INPUT = "x\n1\n2\n";

    @TempDir
    Path folder;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    /** Arguments are parted by spaces. In one, ~ is a space and DIR a temporary folder. */
    private int mullion(String input, String line) {
        String[] arguments = Stream.of(line.split(" +", -1))
                .map(argument -> argument.replace('~', ' ').replace("DIR", folder.toString()))
                .toArray(String[]::new);
        return Main.run(new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false), arguments);
    }

    private String output(String input, String line) {
        out.reset();
        assertThat(mullion(input, line)).as("%s: %s", line, err).isZero();
        return out.toString(UTF_8);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -h                                                          | Usage: mullion
            --help                                                      | Usage: mullion
            -V                                                          | mullion
            --version                                                   | mullion
            run -h                                                      | Usage: mullion run
            show --help                                                 | Usage: mullion show
            explain --help                                              | Usage: mullion explain
            functions --help                                            | Usage: mullion functions
            functions --stack-trace                                     | row_number
            --stack-trace show -                                        | x: int64
            show - -n 1                                                 | first 1 of 2 rows
            show - --rows 1                                             | first 1 of 2 rows
            run - --sql x*21 -n 1                                       | first 1 of 2 rows
            run - --sql=x*21 --rows=1                                   | first 1 of 2 rows
            run - --sql x*21 --threads 1 --memory-limit 64m --temp-dir DIR | 42
            """)
    void flags(String line, String printed) {
        assertThat(output(INPUT, line)).contains(printed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--sql x~AS~made",
                "--pulse {windows:[{type:'WIN_RANK',label:'made',order_by:[{field:'x'}]}]}",
                "--ggaction {id:'a',operations:[{op:'rowNumber',as:'made'}]}",
                "--tamr WINDOW~sum(x)~AS~made~BY~x",
                "--vega {ops:['count'],as:['made']}"
            })
    void requestFlags(String request) {
        assertThat(output(INPUT, "run - " + request)).contains("made");
        assertThat(output(INPUT, "explain - " + request)).contains("made");
    }

    /** The request can be bound only if every flag has its effect. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            show -                                     | 2024-02-01
            run - --sql year(d)+length(z)+n~AS~made     | 2027.5
            explain - --sql year(d)+length(z)+n~AS~made | made: float64
            """)
    void csvInputFlags(String command, String printed) {
        String flags = " --skip-rows 1 --delimiter ! --decimal-comma --date-format dd/MM/yyyy --types z=text";
        assertThat(output("title\nd!n!z\n01/02/2024!1,5!77\n", command + flags)).contains(printed);
    }

    @ParameterizedTest
    @CsvSource({
        "-o, out.arrow, --compression none",
        "--output, out.feather, --compression lz4",
        "-o, out.arrows, --compression ZSTD",
        "-o, out.csv, --escape-formulas",
        "-o, out.tsv, --escape-formulas"
    })
    void outputFlags(String flag, String file, String more) {
        assertThat(output(INPUT, "run - --sql '=a'~AS~s " + flag + " DIR/" + file + " " + more))
                .isEmpty();
        assertThat(output("", "show DIR/" + file)).contains(more.contains("escape") ? " '=a" : " =a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | show DIR/absent.arrow
            1 | run - --sql x*9223372036854775807
            1 | run - --sql @DIR/absent.sql
            1 | run - --sql x*2 -o DIR/absent/out.csv
            2 | run - --sql absent
            2 | explain - --sql x+
            2 | run -
            2 | run - --sql x*2 --vega {}
            2 | show - --no-such-flag
            2 | no-such-command
            """)
    void failures(int status, String line) {
        assertThat(mullion(INPUT, line)).as("%s", err).isEqualTo(status);
        assertThat(err.toString(UTF_8)).startsWith("mullion: ").doesNotContain("internal error");
    }

    @Test
    void anInterruptGives130() {
        Thread.currentThread().interrupt();
        try {
            assertThat(mullion("", "run " + CommandLineTest.SAMPLE + " --sql sales*2"))
                    .isEqualTo(130);
        } finally {
            Thread.interrupted();
        }
    }
}
