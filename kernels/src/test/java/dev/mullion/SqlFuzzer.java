package dev.mullion;

import dev.mullion.model.RequestException;
import dev.mullion.testing.TypeText;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A Jazzer target for the SQL parser and binder, which may throw nothing but {@link RequestException}. The build does
 * not run it; {@code kernels/src/test/fuzz/run} does.
 */
public final class SqlFuzzer {
    private static final Schema SCHEMA = new Schema(Stream.of(
                    "id int32",
                    "g utf8",
                    "k int64",
                    "d date32",
                    "ts timestamp[ms]",
                    "x float32",
                    "y float64",
                    "q uint64",
                    "m decimal128(12, 2)",
                    "s utf8_view",
                    "b bool",
                    "t time[us]",
                    "z timestamp[ns, Europe/Oslo]",
                    "e duration[s]",
                    "u u4",
                    "l list<int32>",
                    "n null",
                    "h binary",
                    "w int8",
                    "W int8")
            .map(column -> column.split(" ", 2))
            .map(parts -> TypeText.parse(parts[0], parts[1], 0))
            .toList());

    private SqlFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            Mullion.sql(new String(input, StandardCharsets.UTF_8)).explain(SCHEMA);
        } catch (RequestException expected) {
            // Most inputs are not requests.
        }
    }
}
