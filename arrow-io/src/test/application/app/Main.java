package app;

import dev.mullion.Mullion;
import dev.mullion.WindowIndex;
import dev.mullion.io.ArrowFiles;
import dev.mullion.io.Compression;
import dev.mullion.io.FileOptions;
import dev.mullion.model.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Makes the first call that its argument names, then takes a table through CSV, a plan and every codec. */
public final class Main {
    private static final String LAG = "{ops: ['lag'], fields: ['x'], as: ['y'], sort: {field: 'x'}}";

    public static void main(String[] args) throws IOException {
        Path csv = Files.writeString(Path.of("in.csv"), "g,x\nb,2\na,1\n");
        BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.of(new IntVector("x", allocator));
        switch (args[0]) {
            case "allocator" -> Mullion.newAllocator().close();
            case "plan" -> Mullion.vega(LAG).apply(root, allocator).close();
            case "index" -> WindowIndex.build(Window.all().orderBy("x"), root, allocator).close();
            default -> ArrowFiles.open(csv, allocator).close();
        }
        Path arrow = Path.of("out.arrow");
        try (ArrowReader result = Mullion.vega(LAG).apply(ArrowFiles.source(csv, allocator), allocator)) {
            ArrowFiles.write(result, arrow, allocator);
        }
        for (Compression codec : Compression.values()) {
            try (ArrowReader table = ArrowFiles.open(arrow, allocator)) {
                ArrowFiles.write(table, arrow, allocator, FileOptions.defaults().withCompression(codec));
            }
        }
        Path last = arrow;
        for (String next : new String[] {"out.parquet", "out.json", "out.csv"}) {
            try (ArrowReader table = ArrowFiles.open(last, allocator)) {
                last = Path.of(next);
                ArrowFiles.write(table, last, allocator);
            }
        }
    }
}
