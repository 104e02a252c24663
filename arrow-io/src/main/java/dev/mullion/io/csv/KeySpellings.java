package dev.mullion.io.csv;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks in a float64 key for two spellings of one number, such as the versions 1.10 and 1.1, which become one key. */
final class KeySpellings {
    /** Bounds the memory. A column with more spellings than this holds measurements rather than labels. */
    private static final int MAX_SPELLINGS = 100_000;

    private static final int CHUNKS_PER_ROUND = 32;

    private record Clash(long line, String text, String earlier) {}

    private final ColumnParser parser;
    private final Set<ByteBuffer> seen = ConcurrentHashMap.newKeySet();
    private final Map<Double, String> firstSpellings = new HashMap<>();
    private volatile @Nullable Clash clash;

    KeySpellings(ColumnParser parser) {
        this.parser = parser;
    }

    /** Reads the file again as far as it must, for at most one warning a key. */
    static List<String> warnings(List<KeySpellings> keys, SurveyedChunks chunks, String file, int threads)
            throws IOException {
        Pipeline<Search> pipeline = new Pipeline<>(threads, () -> new Search(keys, chunks));
        for (int i = 0; i < chunks.count() && !keys.stream().allMatch(KeySpellings::isSettled); i += CHUNKS_PER_ROUND) {
            pipeline.run(i, Math.min(CHUNKS_PER_ROUND, chunks.count() - i));
        }
        List<Map.Entry<Long, String>> warnings = new ArrayList<>();
        for (KeySpellings key : keys) {
            Clash found = key.clash;
            if (found != null) {
                warnings.add(Map.entry(found.line(), key.warning(found, file)));
            }
        }
        return warnings.stream()
                .sorted(Comparator.comparing(Map.Entry::getKey))
                .map(Map.Entry::getValue)
                .toList();
    }

    private boolean isSettled() {
        return clash != null || seen.size() >= MAX_SPELLINGS;
    }

    /** Marks the rows whose spelling is not yet known. On any thread. */
    private void findUnseen(Chunk chunk, BitSet rows) {
        rows.clear();
        ByteBuffer spelling = ByteBuffer.wrap(chunk.bytes());
        for (int row = 0, count = isSettled() ? 0 : chunk.rows(); row < count; row++) {
            long text = chunk.stripped(row, parser.position());
            rows.set(row, !seen.contains(spelling.limit(CellBytes.end(text)).position(CellBytes.start(text))));
        }
    }

    private void add(Chunk chunk, BitSet rows) {
        for (int row = rows.nextSetBit(0); row >= 0 && !isSettled(); row = rows.nextSetBit(row + 1)) {
            long span = chunk.stripped(row, parser.position());
            byte[] spelling = Arrays.copyOfRange(chunk.bytes(), CellBytes.start(span), CellBytes.end(span));
            if (seen.add(ByteBuffer.wrap(spelling))) {
                String text = CellBytes.string(chunk.bytes(), span);
                String plain = parser.notation().plain(text);
                // Adding 0.0 turns -0.0 into 0.0, which it equals as a key.
                String earlier =
                        plain == null ? null : firstSpellings.putIfAbsent(Double.parseDouble(plain) + 0.0, text);
                clash = earlier == null ? null : new Clash(chunk.line(row), text, earlier);
            }
        }
    }

    private String warning(Clash found, String file) {
        String column = parser.field().getName();
        return Refusals.warning(
                file,
                found.line(),
                column,
                Refusals.quote(found.text()) + " and " + Refusals.quote(found.earlier())
                        + " are the same float64, and so one key; keep them apart with "
                        + Refusals.typesFlag(column, "text"));
    }

    private static final class Search extends SurveyedChunks.Worker {
        private final List<KeySpellings> keys;
        private final List<BitSet> unseen;

        Search(List<KeySpellings> keys, SurveyedChunks chunks) {
            super(chunks);
            this.keys = keys;
            this.unseen = Stream.generate(BitSet::new).limit(keys.size()).toList();
        }

        @Override
        void processChunk() {
            for (int i = 0; i < keys.size(); i++) {
                keys.get(i).findUnseen(chunk, unseen.get(i));
            }
        }

        @Override
        public void commit(int piece) {
            for (int i = 0; i < keys.size(); i++) {
                keys.get(i).add(chunk, unseen.get(i));
            }
        }
    }
}
