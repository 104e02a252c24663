package dev.mullion.io.staging;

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
import org.jspecify.annotations.Nullable;

/**
 * An output that appears whole or not at all. It is written in a private folder beside its place, where it gets the
 * permissions of any new file without being open to others, and moved there by one rename.
 */
public final class StagedFile implements AutoCloseable {
    private final NamedChannel channel;
    private final Path target;

    /** Null for a file that is written in place. */
    private final @Nullable Path staged;

    private StagedFile(Path name, Path target, @Nullable Path staged) throws IOException {
        this.target = target;
        this.staged = staged;
        channel = new NamedChannel(
                FileChannel.open(
                        staged == null ? target : staged,
                        StandardOpenOption.CREATE,
                        StandardOpenOption.TRUNCATE_EXISTING,
                        StandardOpenOption.WRITE),
                name);
    }

    public static boolean isPipeOrDevice(Path path) {
        return Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path);
    }

    /** A pipe or device is written in place. */
    public static StagedFile open(Path path) throws IOException {
        if (isPipeOrDevice(path)) {
            return inPlace(path);
        }
        Path target = placeOf(path);
        Path folder = Files.createTempDirectory(target.getParent(), ".mullion-");
        try {
            return new StagedFile(path, target, folder.resolve("output"));
        } catch (IOException e) {
            Files.deleteIfExists(folder.resolve("output"));
            Files.delete(folder);
            throw e;
        }
    }

    /** For rows that are to be seen as they are written. */
    public static StagedFile inPlace(Path path) throws IOException {
        return new StagedFile(path, path, null);
    }

    /** Where a path leads, which must be a file that can be written. */
    public static Path placeOf(Path path) throws IOException {
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        return checkedParent(path, target).toRealPath().resolve(target.getFileName());
    }

    public WritableByteChannel channel() {
        return channel;
    }

    /** Puts the file in its place. */
    public void commit() throws IOException {
        channel.close();
        if (staged != null) {
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && Files.exists(target)) {
                Files.setPosixFilePermissions(staged, old.readAttributes().permissions());
            }
            Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** As {@link #commit}, and returns only when the content and the name would outlast a power cut. */
    public void commitDurably() throws IOException {
        if (staged != null) {
            channel.file().force(true);
        }
        commit();
        // Windows cannot open a folder.
        if (staged != null && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
            try (FileChannel folder = FileChannel.open(target.getParent())) {
                folder.force(true);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            if (staged != null) {
                Files.deleteIfExists(staged);
                Files.deleteIfExists(staged.getParent());
            }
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
