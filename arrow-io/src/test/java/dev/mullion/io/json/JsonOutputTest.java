package dev.mullion.io.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.io.ArrowFiles;
import dev.mullion.io.FileFormat;
import dev.mullion.model.RequestException;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonOutputTest extends JsonTest {
    private static final Path LAYOUTS = Path.of("src/test/resources/layouts");

    @Test
    void everyTypeIsWritten() throws IOException {
        TableSource source = ArrowFiles.source(LAYOUTS.resolve("every-type.arrow"), allocator);
        List<Field> fields = source.schema().getFields();
        Set<Integer> allButTwins = IntStream.range(0, fields.size())
                .filter(i -> !fields.get(i).getName().equals("twins"))
                .boxed()
                .collect(Collectors.toSet());
        assertThat(written(source.open(allButTwins), FileFormat.JSONL)).isEqualTo("""
                {"null":null,"bool":true,"uint8":199,"uint64":18446744073709551615,"float16":1.5,"float64":12345678.5,\
                "decimal256":1.50,"date64":"1969-12-31","time":"09:05:00","timestamp":"1970-01-01T00:59:59.999+01:00",\
                "duration":"PT1M30S","utf8":"Île","large_binary":"0x00ff","view":"longer than twelve bytes",\
                "list":[1,null],"large_list":[1,null],"list_view":[1,null],"large_list_view":[1,null],\
                "fixed_list":[1,2],"map":{"k":1},"sparse":1,"dense":1,"runs":"r","dictionary":"x",\
                "nested_dictionary":[null,"y"],"extension":1}
                {"null":null,"bool":null,"uint8":null,"uint64":null,"float16":null,"float64":null,\
                "decimal256":null,"date64":null,"time":null,"timestamp":null,\
                "duration":null,"utf8":null,"large_binary":null,"view":null,\
                "list":null,"large_list":null,"list_view":null,"large_list_view":null,\
                "fixed_list":null,"map":null,"sparse":"b","dense":"b","runs":"r","dictionary":null,\
                "nested_dictionary":null,"extension":null}
                {"null":null,"bool":false,"uint8":0,"uint64":0,"float16":-2.0,"float64":1.0E-9,\
                "decimal256":-0.01,"date64":"2024-02-29","time":"23:59:59.005","timestamp":"2024-07-03T11:46:40+02:00",\
                "duration":"PT0S","utf8":"","large_binary":"0x","view":"short",\
                "list":[],"large_list":[],"list_view":[],"large_list_view":[],\
                "fixed_list":[3,4],"map":{},"sparse":null,"dense":null,"runs":null,"dictionary":"y",\
                "nested_dictionary":["x"],"extension":3}
                """);
    }

    @Test
    void anArrayHasARowOnEachLine() throws IOException {
        assertThat(written(open(column("1 ; null")), FileFormat.JSON)).isEqualTo("[\n{\"x\":1},\n{\"x\":null}\n]\n");
        assertThat(written(open(file("[]")), FileFormat.JSON)).isEqualTo("[]\n");
    }

    @ParameterizedTest
    @CsvSource({"twin-columns.arrow, two columns are named \"x\"", "no-batches.arrows, two fields of \"twins\""})
    void equalNamesAreRefusedBeforeTheFirstBatch(String name, String message) {
        assertThatThrownBy(() -> rows(LAYOUTS.resolve(name)))
                .isInstanceOf(RequestException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFailedWriteIsTheChannelsException() throws IOException {
        IOException full = new IOException("No space left on device");
        OutputStream device = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw full;
            }
        };
        try (ArrowReader table = open(column("1"))) {
            assertThatThrownBy(() -> JsonTableWriter.write(table, Channels.newChannel(device), true))
                    .isSameAs(full);
        }
    }
}
