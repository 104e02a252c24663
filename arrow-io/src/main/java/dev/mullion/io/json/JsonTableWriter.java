package dev.mullion.io.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.mullion.io.text.Cells;
import dev.mullion.model.RequestException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Writes a table as JSON rows in UTF-8, each on a line and with every key. The channel is left open. */
public final class JsonTableWriter {
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator("")
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private JsonTableWriter() {}

    /** With {@code lines}, there is no array around the objects. */
    public static void write(ArrowReader table, WritableByteChannel channel, boolean lines) throws IOException {
        VectorSchemaRoot root = table.getVectorSchemaRoot();
        List<Field> fields = root.getSchema().getFields();
        checkNames(fields, "columns", table);
        // The generator is never closed: that would complete the JSON of a table that failed half way.
        JsonGenerator json = JSON.createGenerator(
                new OutputStreamWriter(new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16), UTF_8));
        boolean isEmpty = true;
        while (table.loadNextBatch()) {
            ValueWriters.ValueWriter rows = new ValueWriters(json, table).object(fields, root.getFieldVectors());
            for (int row = 0; row < root.getRowCount(); row++) {
                json.writeRaw(lines ? "" : isEmpty ? "[\n" : ",\n");
                rows.write(row);
                json.writeRaw(lines ? "\n" : "");
                isEmpty = false;
            }
            json.flush();
        }
        json.writeRaw(lines ? "" : isEmpty ? "[]\n" : "\n]\n");
        json.flush();
    }

    /** Most readers would silently keep only one of two equal keys. */
    private static void checkNames(List<Field> fields, String what, DictionaryProvider dictionaries) {
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(field.getName())) {
                throw new RequestException("two " + what + " are named " + Messages.quote(field.getName())
                        + ", which a JSON object cannot hold; rename or drop one");
            }
            checkNamesWithin(field, dictionaries);
        }
    }

    private static void checkNamesWithin(Field field, DictionaryProvider dictionaries) {
        Field values = Cells.valueField(field, dictionaries);
        if (values.getType() instanceof ArrowType.Struct) {
            checkNames(values.getChildren(), "fields of " + Messages.quote(field.getName()), dictionaries);
        } else {
            values.getChildren().forEach(child -> checkNamesWithin(child, dictionaries));
        }
    }
}
