package dev.mullion.io.folder;

import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.engine.stream.StreamInput;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.model.RequestException;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gives a stream's later rows the columns of its first: in their order and types, and without dictionaries. */
public final class Conformance {
    private Conformance() {}

    /**
     * A reader that takes over the given one. No value changes.
     *
     * @throws RequestException if the columns are others, or of types that the known ones cannot hold
     */
    public static ArrowReader of(ArrowReader rows, String name, KnownColumns known, BufferAllocator allocator)
            throws IOException {
        Schema given = rows.getVectorSchemaRoot().getSchema();
        if (given.getFields().equals(known.schema().getFields())) {
            return rows;
        }
        CommonSchema common;
        try {
            Schema plain = StreamInput.plain(given, rows);
            check(plain.getFields(), name, known);
            common = new CommonSchema(
                    List.of(
                            new CommonSchema.FileSchema(known.owner(), known.schema(), Map.of(), Set.of()),
                            new CommonSchema.FileSchema(name, plain, Map.of(), Set.of())),
                    List.of());
        } catch (RuntimeException refusal) {
            rows.close();
            throw refusal;
        }
        TableSource once = () -> rows;
        return new ConcatenatedReader(
                common,
                new PartitionColumns(List.of(), Map.of(), allocator),
                IntStream.range(0, given.getFields().size()).boxed().toList(),
                IntStream.of(1).iterator(),
                (file, columns, firstRow) -> once.open(columns),
                allocator);
    }

    private static void check(List<Field> given, String name, KnownColumns known) {
        List<Field> left = new ArrayList<>(given);
        for (Field field : known.schema().getFields()) {
            Field found = left.stream()
                    .filter(other -> Objects.equals(other.getName(), field.getName()))
                    .findFirst()
                    .orElseThrow(() -> refusal(name, known, "it lacks the column \"" + field.getName() + "\""));
            left.remove(found);
            Field common = CommonType.of(field, found);
            if (common == null || !TypeNames.of(common).equals(TypeNames.of(field))) {
                String type = TypeNames.of(found);
                String asFlag = type.matches("u?int\\d+|float(32|64)|bool|date32")
                        ? type
                        : type.equals("timestamp[us]") ? "timestamp" : "text";
                throw refusal(
                        name,
                        known,
                        "its column \"" + field.getName() + "\" is " + type + ", which " + TypeNames.of(field)
                                + " cannot hold; convert it, or for CSV and JSON "
                                + known.remedy(field.getName(), asFlag));
            }
        }
        if (!left.isEmpty()) {
            throw refusal(name, known, "its column \"" + left.get(0).getName() + "\" is new");
        }
    }

    private static RequestException refusal(String name, KnownColumns known, String difference) {
        return new RequestException(name + " has another schema than " + known.owner() + ": " + difference);
    }
}
