package dev.mullion.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;

/**
 * An output that appears whole or not at all. It is written in a private folder beside its place, where it gets the
 * permissions of any new file without being open to others, and moved there by one rename.
 */
final class StagedFile {
    interface Content {
        void writeTo(WritableByteChannel channel) throws IOException;
    }

    private StagedFile() {}

    static boolean isPipeOrDevice(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    static void write(Path path, Content content) throws IOException {
        if (isPipeOrDevice(path)) {
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
                content.writeTo(new NamedChannel(channel, path));
            }
            return;
        }
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        Path folder = Files.createTempDirectory(checkedParent(path, target), ".mullion-");
        Path staged = folder.resolve("output");
        try {
            try (FileChannel channel =
                    FileChannel.open(staged, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                content.writeTo(new NamedChannel(channel, path));
            }
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && Files.exists(target)) {
                Files.setPosixFilePermissions(staged, old.readAttributes().permissions());
            }
            Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(staged);
            Files.deleteIfExists(folder);
        }
    }

    private static Path checkedParent(Path path, Path target) throws IOException {
        Path parent = target.getParent();
        if (parent == null || Files.isDirectory(target)) {
            throw new FileSystemException(path.toString(), null, "this is a folder, not a file");
        } else if (!Files.isDirectory(parent)) {
            throw new NoSuchFileException(path.toString(), null, "its folder does not exist");
        } else if (!Files.isWritable(parent) || (Files.exists(target) && !Files.isWritable(target))) {
            throw new AccessDeniedException(path.toString());
        }
        return parent;
    }
}
