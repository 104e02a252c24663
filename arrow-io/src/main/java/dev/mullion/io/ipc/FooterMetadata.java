package dev.mullion.io.ipc;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The metadata of a file's footer. Readers and streams have no place for it, so between files it travels in the
 * schema's metadata, under keys with a prefix.
 */
final class FooterMetadata {
    private static final String PREFIX = "mullion:footer:";

    private FooterMetadata() {}

    static Schema addTo(Schema schema, Map<String, String> footer) {
        Map<String, String> metadata = new LinkedHashMap<>(schema.getCustomMetadata());
        footer.forEach((key, value) -> metadata.put(PREFIX + key, value));
        return new Schema(schema.getFields(), metadata);
    }

    static Map<String, String> in(Schema schema) {
        Map<String, String> footer = new LinkedHashMap<>();
        schema.getCustomMetadata().forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                footer.put(key.substring(PREFIX.length()), value);
            }
        });
        return footer;
    }

    static Schema removeFrom(Schema schema) {
        Map<String, String> metadata = new LinkedHashMap<>(schema.getCustomMetadata());
        metadata.keySet().removeIf(key -> key.startsWith(PREFIX));
        return new Schema(schema.getFields(), metadata);
    }
}
