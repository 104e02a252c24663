package dev.mullion.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application on the finished jars: as a module, and beside older releases of Arrow. */
class PackagedJarsIT {
    private static final String OPEN = "--add-opens=java.base/java.nio=";
    private static final String RESULT = "g,x,y\nb,2,1\na,1,\n";

    @TempDir
    static Path application;

    @TempDir
    Path folder;

    @BeforeAll
    static void compileTheApplication() throws IOException {
        compile(jars(), application, "src/test/application");
    }

    /** The build itself compiles on the class path, where a missing {@code requires} goes unseen. */
    @Test
    void theDescriptorRequiresAllThatTheLibraryUses() throws IOException {
        compile(
                jars().filter(jar -> !name(jar).startsWith("mullion-arrow-io")),
                folder,
                "src/main/module",
                "src/main/java/dev/mullion/io");
    }

    @Test
    void aModuleRequiresOnlyMullionAndAnAllocator() throws Exception {
        String modules = path(Stream.concat(jars(), Stream.of(application)));
        java(0, OPEN + "org.apache.arrow.memory.core", "-p", modules, "-m", "app/app.Main", "plan");
        assertThat(folder.resolve("out.csv")).hasContent(RESULT);
    }

    @Test
    void arrow18IsEnough() throws Exception {
        java(0, OPEN + "ALL-UNNAMED", "-cp", withArrow("18.0.0"), "app.Main", "plan");
        assertThat(folder.resolve("out.csv")).hasContent(RESULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"allocator", "plan", "index", "file"})
    void arrow17IsRefusedInASentence(String firstUse) throws Exception {
        assertThat(java(1, OPEN + "ALL-UNNAMED", "-cp", withArrow("17.0.0"), "app.Main", firstUse))
                .contains("IllegalStateException: Mullion needs Arrow 18.0.0 or later");
    }

    @Test
    void theArchivesNoticesNameEveryBundledLibrary() throws IOException {
        List<String> packages = Pattern.compile("(?m)^.{25}([a-z][\\w.]+)")
                .matcher(Files.readString(Path.of("src/assembly/NOTICES.txt")).split("\n\n", -1)[1])
                .results()
                .map(found -> found.group(1).replace('.', '/') + "/")
                .toList();
        try (ZipFile jar = new ZipFile("target/mullion-cli.jar")) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .filteredOn(name -> name.endsWith(".class") && !name.matches("(dev/mullion|META-INF)/.*"))
                    .allMatch(name -> packages.stream().anyMatch(name::startsWith));
        }
    }

    private static void compile(Stream<Path> modules, Path output, String... folders) throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("-encoding", "UTF-8", "-p", path(modules), "-d", output.toString()));
        for (String sources : folders) {
            try (Stream<Path> files = Files.walk(Path.of(sources))) {
                files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
            }
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors.toString(UTF_8)).isZero();
    }

    /** The libraries that an application gets, which are neither the tests' nor the command line's. */
    private static Stream<Path> jars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of)
                .filter(
                        jar -> name(jar)
                                .matches(
                                        "(mullion|arrow|jackson|flatbuffers|commons-codec|slf4j|lz4|zstd|fastdoubleparser|parquet-format|aircompressor|re2j|jspecify).*\\.jar"));
    }

    private static String withArrow(String version) throws IOException {
        try (Stream<Path> old = Files.list(Path.of("target/old-arrow").toAbsolutePath())) {
            return path(Stream.concat(
                    old.filter(jar -> name(jar).endsWith(version + ".jar")),
                    Stream.concat(jars().filter(jar -> !name(jar).startsWith("arrow-")), Stream.of(application))));
        }
    }

    private static String name(Path jar) {
        return jar.getFileName().toString();
    }

    private static String path(Stream<Path> jars) {
        return jars.map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private String java(int status, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(status);
        return output;
    }
}
