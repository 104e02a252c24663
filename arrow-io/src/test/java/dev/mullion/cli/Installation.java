package dev.mullion.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The launcher as it lies in an unpacked archive, with a jar that points at the classes under test. */
final class Installation {
    private Installation() {}

    static void unpackInto(Path home) throws IOException {
        Files.createDirectories(home.resolve("lib"));
        Files.copy(Path.of("../mullion"), home.resolve("mullion"), StandardCopyOption.COPY_ATTRIBUTES);
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, Main.class.getName());
        attributes.putValue("Add-Opens", "java.base/java.nio");
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .filter(entry -> !entry.isEmpty())
                        .map(entry -> Path.of(entry).toUri().toString())
                        .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(home.resolve("lib/mullion-cli.jar")), manifest).close();
        // Java cannot archive classes that lie in folders, and an empty archive keeps the launcher from trying.
        Files.setLastModifiedTime(home.resolve("lib/mullion-cli.jar"), FileTime.fromMillis(0));
        Files.createFile(home.resolve("lib/mullion-cli.jsa"));
    }

    /** A shell whose launcher uses the Java of the tests. */
    static ProcessBuilder bash(Path directory, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("bash"), Stream.of(arguments)).toList())
                .directory(directory.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        return builder;
    }
}
