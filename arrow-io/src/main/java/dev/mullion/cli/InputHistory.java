package dev.mullion.cli;

import dev.mullion.model.DataException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Digests of the inputs that a state has counted, kept in its notes, by which none is counted twice. */
final class InputHistory {
    private static final String NOTE = "inputs";
    private static final int DIGEST_BYTES = 12;

    /** The files of earlier runs that are remembered. */
    private static final int REMEMBERED = 10_000;

    private final Path state;
    private final List<String> earlier;
    private final Set<String> known;
    private final Set<String> added = new LinkedHashSet<>();
    private final MessageDigest digest;
    private boolean watchedRepeats;

    InputHistory(Path state, Map<String, String> notes) {
        this.state = state;
        earlier = Stream.of(notes.getOrDefault(NOTE, "").split(" ", -1))
                .filter(id -> !id.isEmpty())
                .toList();
        known = Set.copyOf(earlier);
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Notes a file, and returns whether an earlier run had it. Folders named {@code key=value} are part of its rows. */
    boolean repeats(Path file) throws IOException {
        for (int depth = 0; depth < file.getNameCount() - 1; depth++) {
            String folder = file.getName(depth).toString();
            digest.update((folder.contains("=") ? folder + "/" : "").getBytes(StandardCharsets.UTF_8));
        }
        try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return repeatsDigested();
    }

    /** Notes a pipe when it is read to its end. */
    InputStream watching(InputStream pipe) {
        return new DigestInputStream(pipe, digest) {
            @Override
            public int read(byte[] into, int at, int count) throws IOException {
                int read = super.read(into, at, count);
                if (read < 0 && added.isEmpty()) {
                    watchedRepeats = repeatsDigested();
                }
                return read;
            }
        };
    }

    boolean hasWatchedRepeat() {
        return watchedRepeats;
    }

    private boolean repeatsDigested() {
        String id = Base64.getEncoder().encodeToString(Arrays.copyOf(digest.digest(), DIGEST_BYTES));
        added.add(id);
        return known.contains(id);
    }

    DataException refusal(String input) {
        return new DataException(
                "the state " + state
                        + " has had this input before, so its rows would be late or counted twice; no file was changed",
                input,
                null);
    }

    void storeIn(Map<String, String> notes) {
        Set<String> all =
                new LinkedHashSet<>(earlier.subList(Math.max(0, earlier.size() - REMEMBERED), earlier.size()));
        all.addAll(added);
        notes.put(NOTE, String.join(" ", all));
    }
}
