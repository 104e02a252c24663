package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataTest extends FileTest {
    private Path run(String request, Path input, String output) throws IOException {
        try (ArrowReader result = Mullion.sql(request).apply(ArrowFiles.source(input, allocator), allocator)) {
            ArrowFiles.write(result, folder.resolve(output), allocator);
        }
        return folder.resolve(output);
    }

    @Test
    void aFootersMetadataReachesTheNextFileEvenThroughAStream() throws IOException {
        Map<String, String> footer = Map.of("origin", "footer", "licence", "CC0");
        Map<String, String> own = Map.of("origin", "schema");
        Path input = folder.resolve("in.arrow");
        try (VectorSchemaRoot root = VectorSchemaRoot.create(
                        new Schema(List.of(Field.nullable("a", ArrowType.Bool.INSTANCE)), own), allocator);
                ArrowFileWriter writer =
                        new ArrowFileWriter(root, null, Channels.newChannel(Files.newOutputStream(input)), footer)) {
            writer.start();
        }
        for (Path from : List.of(input, run("SELECT *", input, "between.arrows"))) {
            Path output = run("row_number() OVER () AS n", from, "out.arrow");
            try (ArrowFileReader reader = new ArrowFileReader(FileChannel.open(output), allocator)) {
                assertThat(reader.getVectorSchemaRoot().getSchema().getCustomMetadata())
                        .isEqualTo(own);
                assertThat(reader.getMetaData()).isEqualTo(footer);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lag(region)",
                "lead(lag(region) OVER ())",
                "first_value(region)",
                "nth_value(region, 2)",
                "fill_forward(region)",
                "max(region)",
                "arg_min(region, qty)",
                "mode(region)",
                "quantile_disc(region, 0.5)",
                "list(region)"
            })
    void aPickFromAPolarsEnumOrCategoricalIsOneToo(String call) throws IOException {
        for (String name : List.of("polars-enum.arrow", "polars-categorical-zstd.arrow")) {
            Schema result = schema(run(call + " OVER (ORDER BY day) AS picked", PRODUCERS.resolve(name), "out.arrow"));
            Field picked = result.findField("picked");
            assertThat((call.startsWith("list") ? picked.getChildren().get(0) : picked).getMetadata())
                    .isNotEmpty()
                    .isEqualTo(result.findField("region").getMetadata());
        }
    }
}
