import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.Mullion;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Mullion's side of compare.mjs: reads its requests from standard input, and writes a line of columns for each. */
public class Answers {
    public static void main(String[] args) throws IOException {
        ObjectMapper json = new ObjectMapper();
        JsonNode job = json.readTree(System.in);
        Schema schema = new Schema(job.get("types").properties().stream()
                .map(column -> Field.nullable(column.getKey(), MinorType.valueOf(column.getValue().asText()).getType()))
                .toList());
        for (JsonNode request : job.get("requests")) {
            try (BufferAllocator allocator = new RootAllocator();
                    VectorSchemaRoot input = table(schema, request.get("rows"), allocator);
                    VectorSchemaRoot result = Mullion.vega(request.get("spec").toString()).apply(input, allocator)) {
                Map<String, List<Object>> columns = new LinkedHashMap<>();
                for (FieldVector column : result.getFieldVectors()) {
                    columns.put(column.getName(), IntStream.range(0, result.getRowCount()).mapToObj(column::getObject).toList());
                }
                System.out.writeBytes(json.writeValueAsBytes(columns));
                System.out.println();
            }
        }
    }

    private static VectorSchemaRoot table(Schema schema, JsonNode rows, BufferAllocator allocator) {
        VectorSchemaRoot table = VectorSchemaRoot.create(schema, allocator);
        for (FieldVector column : table.getFieldVectors()) {
            for (int row = 0; row < rows.size(); row++) {
                JsonNode value = rows.get(row).get(column.getName());
                if (value.isNull()) {
                    continue;
                }
                if (column instanceof IntVector integers) {
                    integers.setSafe(row, value.asInt());
                } else if (column instanceof Float8Vector floats) {
                    floats.setSafe(row, Double.parseDouble(value.asText()));
                } else if (column instanceof BitVector flags) {
                    flags.setSafe(row, value.asInt());
                } else {
                    ((VarCharVector) column).setSafe(row, value.asText().getBytes(StandardCharsets.UTF_8));
                }
            }
        }
        table.setRowCount(rows.size());
        return table;
    }
}
