package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"LC_ALL=C", "LANG=POSIX", "LANG=xx_XX.UTF-8", "LANG=C.UTF-8 LC_TIME=xx_XX.UTF-8"})
    void aGoodRunIsQuietEvenInAnAsciiOrMissingLocale(String locale) throws Exception {
        Files.copy(SAMPLE, work.resolve("sample"));
        Process process = start("unset LC_ALL LC_CTYPE; mv sample données; env " + locale
                + " \"$0\" run données --sql 'lag(sales) OVER () AS \"début\"' && rm données");
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).contains("début", "12 rows");
        assertThat(process.waitFor()).isZero();
        assertThat(errors()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"C POSIX de_DE.UTF-8 en_US.UTF-8, en_US.UTF-8", "C de_DE de_DE.utf8, de_DE.utf8", "C POSIX, C"})
    void onlyAnInstalledLocaleIsChosen(String installed, String chosen) throws Exception {
        command("locale", "if [ $1 = -a ]; then printf '%s\\n' " + installed + "; else echo US-ASCII; fi");
        command("java", "echo $LC_ALL");
        Process process = start("LC_ALL=C JAVA_HOME= PATH=../bin:$PATH \"$0\"");
        assertThat(process.getInputStream()).hasContent(chosen);
        assertThat(process.waitFor()).isZero();
    }

    /** Java's warnings about its heap go to standard output, where they would spoil a stream. */
    @ParameterizedTest
    @CsvSource({
        "MULLION_JAVA_OPTS, -XX:+UseG1GC",
        "MULLION_JAVA_OPTS, -Xss1m -XX:+UseParallelGC -Xmx32m",
        "MULLION_JAVA_OPTS, -Xmx20m",
        "MULLION_JAVA_OPTS, -XX:MaxHeapSize=33554432",
        "MULLION_JAVA_OPTS, -Xms8m",
        "MULLION_JAVA_OPTS, -Xmn128m",
        "JAVA_TOOL_OPTIONS, -XX:+UseG1GC",
        "JDK_JAVA_OPTIONS, -Xmx32768k"
    })
    void theUserMayPickTheCollectorAndTheHeap(String variable, String options) throws Exception {
        Files.writeString(work.resolve("in.csv"), "n\n7\n");
        Process process = start(variable + "='" + options + "' \"$0\" run in.csv --sql 'count(*) OVER () AS c'");
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).startsWith("n  c\n-  -\n7  1\n");
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void aSourceTreeWithoutSymbolicLinksFailsWithTheReason() throws Exception {
        Files.delete(folder.resolve("with space/lib/mullion-cli.jar"));
        command("ln", "echo 'ln: not supported' >&2; exit 1");
        assertThat(start("PATH=../bin:$PATH exec \"$0\" functions").waitFor()).isEqualTo(1);
        assertThat(errors()).isEqualTo("mullion: cannot lock the build: ln: not supported\n");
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
        assertThat(process.waitFor()).isEqualTo(128 + 15);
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

    /** Writes a stand-in for a system command into ../bin. */
    private void command(String name, String script) throws IOException {
        Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
        Files.writeString(file, "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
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
