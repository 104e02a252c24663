package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Whole processes, started by the launcher as it lies in an unpacked archive. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class ProcessTest {
    private static final Path SAMPLE = Path.of(CommandLineTest.SAMPLE).toAbsolutePath();

    @TempDir
    Path folder;

    private Path link;
    private Path work;
    private Path old;

    @BeforeEach
    void install() throws IOException {
        Installation.unpackInto(folder.resolve("with space"));
        link = Files.createSymbolicLink(folder.resolve("link"), Path.of("with space/mullion"));
        work = Files.createDirectory(folder.resolve("work"));
        old = Files.writeString(work.resolve("out.arrow"), "old");
    }

    @Test
    void aGoodRunIsQuietEvenInAnAsciiLocale() throws Exception {
        Files.copy(SAMPLE, work.resolve("sample"));
        Process process = start(
                "export LC_ALL=C; mv sample données; \"$0\" run données --sql 'lag(sales) OVER () AS \"début\"' && rm données");
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("début", "12 rows");
        assertThat(process.waitFor()).isZero();
        assertThat(errors()).isEmpty();
    }

    @Test
    void aFullDiskLeavesTheOldOutput() throws Exception {
        Files.writeString(folder.resolve("long.csv"), "n\n" + "1\n".repeat(20_000));
        Process process = start("ulimit -f 64; exec \"$0\" run ../long.csv --sql 'lag(n) OVER () AS x' -o out.arrow");
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(errors()).startsWith("mullion: out.arrow: ").hasLineCount(1);
        assertThat(old).hasContent("old");
        assertThat(files()).containsExactly(old);
    }

    @Test
    void aRequestToStopRemovesTemporaryFiles() throws Exception {
        Process process = startAndStall();
        process.toHandle().destroy();
        assertThat(process.waitFor()).isNotZero();
        assertThat(errors()).isEqualTo("mullion: interrupted\n");
        assertThat(old).hasContent("old");
        assertThat(files()).containsExactly(old);
    }

    @Test
    void aKilledRunLeavesTheOldOutputWhole() throws Exception {
        Process process = startAndStall();
        process.toHandle().destroyForcibly();
        assertThat(process.waitFor()).isEqualTo(128 + 9);
        assertThat(old).hasContent("old");
    }

    /** A run that has begun its output and waits for the rest of its input. */
    private Process startAndStall() throws Exception {
        Process process = start("exec \"$0\" run - --sql 'lag(qty) OVER () AS x' -o out.arrow");
        byte[] stream = Files.readAllBytes(Path.of("src/test/resources/producers/pyarrow-stream.arrows"));
        process.getOutputStream().write(stream, 0, stream.length - 8);
        process.getOutputStream().flush();
        while (files().size() < 2) {
            assertThat(process.isAlive()).as(errors()).isTrue();
            Thread.sleep(10);
        }
        return process;
    }

    private Process start(String script) throws IOException {
        Path file = Files.writeString(folder.resolve("script"), script);
        return Installation.bash(work, "-c", ". \"$1\"", link.toString(), file.toString())
                .redirectError(folder.resolve("errors").toFile())
                .start();
    }

    private String errors() throws IOException {
        return Files.readString(folder.resolve("errors"));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(work)) {
            return files.toList();
        }
    }
}
