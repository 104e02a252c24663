package dev.mullion.engine.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** An input's schema metadata, less what its producer said about columns and rows that the result no longer has. */
public final class SchemaMetadata {
    /** Keys under which producers state the whole schema again. */
    private static final Set<String> SCHEMA_COPIES = Set.of(
            "ARROW:schema",
            "avro.schema",
            "huggingface",
            "iceberg.schema",
            "org.apache.spark.sql.parquet.row.metadata",
            "parquet.avro.schema");

    /** The names of the columns that are the input's own, under their own name. */
    private final Set<String> intact = new HashSet<>();

    private final boolean allIntact;
    private final boolean hasNewColumns;
    private final boolean sameColumns;
    private final boolean sameRows;

    private SchemaMetadata(List<Field> input, List<Field> output, List<Integer> slots, boolean sameRows) {
        int kept = 0;
        for (int i = 0; i < output.size(); i++) {
            int slot = slots.get(i);
            if (slot < input.size() && input.get(slot).equals(output.get(i))) {
                intact.add(output.get(i).getName());
                kept++;
            }
        }
        this.allIntact = kept == input.size();
        this.hasNewColumns = kept < output.size();
        this.sameColumns = allIntact && input.equals(output);
        this.sameRows = sameRows;
    }

    /**
     * The metadata of a table made from the input.
     *
     * @param slots the slot of each output field
     * @param sameRows whether the result has all the input's rows in their order
     */
    public static Map<String, String> of(Schema input, List<Field> output, List<Integer> slots, boolean sameRows) {
        SchemaMetadata result = new SchemaMetadata(input.getFields(), output, slots, sameRows);
        Map<String, String> metadata = new LinkedHashMap<>();
        input.getCustomMetadata().forEach((key, value) -> {
            String kept = result.truePart(key, value);
            if (kept != null) {
                metadata.put(key, kept);
            }
        });
        return metadata;
    }

    private @Nullable String truePart(String key, String value) {
        if (sameColumns && sameRows) {
            return value;
        }
        return switch (key) {
            case "pandas" -> JsonEditor.edit(value, this::prunePandas);
            case "geo" -> JsonEditor.edit(value, this::pruneGeo);
            // R's own serialization, which may hold attributes of any column or row.
            case "r" -> allIntact && sameRows ? value : null;
            default -> sameColumns || !SCHEMA_COPIES.contains(key) ? value : null;
        };
    }

    private boolean prunePandas(ObjectNode pandas) {
        retain(pandas.path("columns"), column -> {
            JsonNode name = column.has("field_name") ? column.get("field_name") : column.path("name");
            return intact.contains(name.asText());
        });
        // An index is the name of a column, or a range that labels the rows by position.
        retain(pandas.path("index_columns"), index -> index.isTextual() ? intact.contains(index.asText()) : sameRows);
        // pandas parses every column's name as these say: a new name is no number, date or tuple.
        JsonNode labels = pandas.path("column_indexes");
        boolean textLabels = labels.size() == 1
                && labels.path(0).path("pandas_type").asText().equals("unicode");
        retain(labels, level -> textLabels || !hasNewColumns);
        return true;
    }

    private boolean pruneGeo(ObjectNode geo) {
        if (geo.path("columns") instanceof ObjectNode columns) {
            columns.retain(intact);
            for (JsonNode column : columns) {
                if (!sameRows && column instanceof ObjectNode properties) {
                    properties.remove("bbox");
                }
            }
        }
        return intact.contains(geo.path("primary_column").asText());
    }

    private static void retain(JsonNode array, Predicate<JsonNode> holds) {
        for (Iterator<JsonNode> elements = array.elements(); elements.hasNext(); ) {
            if (!holds.test(elements.next())) {
                elements.remove();
            }
        }
    }

    /** JSON as Python writes it, with a bare NaN. A class of its own, so that other input never pays to set it up. */
    private static final class JsonEditor {
        private static final ObjectMapper MAPPER = JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
                .build();

        /**
         * Null if {@code prune} says that nothing true is left. What is no JSON object is not the producer's, and
         * stays.
         */
        static @Nullable String edit(String text, Predicate<ObjectNode> prune) {
            try {
                if (!(MAPPER.readTree(text) instanceof ObjectNode original)) {
                    return text;
                }
                ObjectNode pruned = original.deepCopy();
                return !prune.test(pruned) ? null : pruned.equals(original) ? text : MAPPER.writeValueAsString(pruned);
            } catch (JsonProcessingException notJson) {
                return text;
            }
        }
    }
}
