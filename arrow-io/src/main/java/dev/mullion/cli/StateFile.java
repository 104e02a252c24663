package dev.mullion.cli;

import dev.mullion.WindowPlan;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.engine.stream.Checkpoint;
import dev.mullion.engine.stream.StreamRun;
import dev.mullion.io.staging.StagedFile;
import dev.mullion.model.DataException;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** The file of {@code --state}. Its errors name it. */
final class StateFile {
    private StateFile() {}

    /**
     * Keeps other runs out until the channel is closed or the process ends. The lock is on an empty file beside the
     * state, since that is replaced; removing the file would let two runs lock two files of one name.
     */
    static FileChannel lock(Path state) throws IOException {
        if (StagedFile.isPipeOrDevice(state)) {
            throw new RequestException("--state takes a regular file, and " + state + " is none");
        }
        Path place = StagedFile.placeOf(state);
        FileChannel channel = FileChannel.open(
                place.resolveSibling("." + place.getFileName() + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        boolean isLocked = false;
        try {
            isLocked = channel.tryLock() != null;
        } catch (OverlappingFileLockException ignored) {
            // The other run is in this process.
        } finally {
            if (!isLocked) {
                channel.close();
            }
        }
        if (!isLocked) {
            throw new DataException("another run is using this state", state.toString(), null);
        }
        return channel;
    }

    static Checkpoint read(Path state, BufferAllocator allocator) throws IOException {
        try (InputStream in = Files.newInputStream(state)) {
            return Checkpoint.read(in, allocator);
        } catch (DataException e) {
            throw new DataException(e.reason(), state.toString(), null);
        }
    }

    /** The stream that the file holds, or null if there is no file or no row has come, so that no type is fixed yet. */
    static @Nullable StreamRun resume(Path state, WindowPlan plan, BufferAllocator allocator, Options options)
            throws IOException {
        if (Files.notExists(state)) {
            return null;
        }
        Checkpoint checkpoint = read(state, allocator);
        if (Boolean.parseBoolean(checkpoint.facts().get("finished"))) {
            throw new RequestException("the stream has finished, and takes no more rows", state.toString(), null);
        }
        boolean isEmpty = "0".equals(checkpoint.facts().get("rows"));
        try {
            StreamRun run = StreamRun.resume(
                    PlanAccess.query(plan),
                    PlanAccess.identity(plan),
                    checkpoint,
                    allocator,
                    isEmpty ? Options.defaults() : options);
            return isEmpty ? null : run;
        } catch (RequestException e) {
            throw new RequestException(e.reason(), state.toString(), null);
        }
    }

    /** All but the schema, for people. */
    static String describe(Checkpoint checkpoint) {
        Map<String, String> facts = checkpoint.facts();
        return """
                state of a %sstream, format version %s
                request: %s
                rows seen: %s
                rows waiting: %s
                rows late: %s
                keys: %s
                watermark: %s
                """.formatted(
                        Boolean.parseBoolean(facts.get("finished")) ? "finished " : "",
                        facts.get("version"),
                        facts.get("request"),
                        facts.get("rows"),
                        facts.get("waiting_rows"),
                        facts.get("late_rows"),
                        facts.get("partitions"),
                        facts.getOrDefault("watermark", "none"));
    }
}
