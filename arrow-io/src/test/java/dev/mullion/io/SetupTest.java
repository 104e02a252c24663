package dev.mullion.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A program whose JVM lacks something that Arrow needs. */
class SetupTest {
    @ParameterizedTest
    @CsvSource({
        "allocator, -Dclosed, start Java with --add-opens=java.base/java.nio=ALL-UNNAMED",
        "plan, -Dclosed, start Java with --add-opens=java.base/java.nio=ALL-UNNAMED",
        "file, -Dclosed, start Java with --add-opens=java.base/java.nio=ALL-UNNAMED",
        "allocator, --add-opens=java.base/java.nio=ALL-UNNAMED, add the dependency org.apache.arrow:arrow-memory-unsafe"
    })
    void isToldTheFix(String firstUse, String flag, String fix) throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !(entry.contains("arrow-memory-unsafe") && fix.contains("arrow-memory-unsafe")))
                .collect(Collectors.joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, flag, "-cp", classPath, Program.class.getName(), firstUse)
                .redirectErrorStream(true)
                .start();
        List<String> output = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(output)
                .anySatisfy(line ->
                        assertThat(line).startsWith("Exception in thread").contains(fix));
    }

    static final class Program {
        public static void main(String[] args) throws IOException {
            switch (args[0]) {
                case "allocator" -> Mullion.newAllocator().close();
                case "file" ->
                    ArrowFiles.open(Path.of("../examples/sales.arrow"), new RootAllocator())
                            .close();
                default -> {
                    RootAllocator allocator = new RootAllocator();
                    VectorSchemaRoot table = VectorSchemaRoot.of(new IntVector("x", allocator));
                    Mullion.sql("lag(x) OVER () AS y").apply(table, allocator).close();
                }
            }
        }
    }
}
