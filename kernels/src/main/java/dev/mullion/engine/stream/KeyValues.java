package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of some keys for each of many ids, or none. An id has a bit for each key that is not null, then their longs. */
final class KeyValues {
    private final KeyOrder[] keys;
    private final int flagWords;
    private final int width;
    private final LongPages words;
    private final List<ObjectPages<byte[]>> texts = new ArrayList<>();

    KeyValues(KeyOrder[] keys) {
        this.keys = keys;
        flagWords = keys.length / Long.SIZE + 1;
        width = flagWords + Stream.of(keys).mapToInt(key -> wordsOf(key.kind())).sum();
        words = new LongPages(width);
        Stream.of(keys).forEach(key -> texts.add(new ObjectPages<>()));
    }

    private static int wordsOf(Kind kind) {
        return kind.isBytes() ? 0 : kind == Kind.DECIMAL ? 2 : 1;
    }

    /** The bit after those of the keys says that there are values. */
    boolean has(int id) {
        return flag(words.page(id), words.at(id), keys.length) != 0;
    }

    private static byte flag(long[] page, int first, int bit) {
        return (byte) (page[first + bit / Long.SIZE] >>> bit & 1);
    }

    Lane[] lanes(int rows) {
        Lane[] lanes = new Lane[keys.length];
        Arrays.setAll(lanes, key -> Lane.withRoomFor(rows));
        return lanes;
    }

    void set(int id, Lane[] lanes, int row) {
        words.clear(id);
        long[] page = words.page(id);
        int first = words.at(id);
        for (int key = 0, at = first + flagWords; key < keys.length; at += wordsOf(keys[key++].kind())) {
            long valid = lanes[key].valid()[row];
            page[first + key / Long.SIZE] |= valid << key;
            if (keys[key].kind().isBytes()) {
                texts.get(key)
                        .set(id, SortValue.of(keys[key].kind(), lanes[key], row).bytes());
            } else {
                page[at] = lanes[key].values()[row] & -valid;
            }
            if (keys[key].kind() == Kind.DECIMAL) {
                page[at + 1] = lanes[key].high()[row] & -valid;
            }
        }
        page[first + keys.length / Long.SIZE] |= 1L << keys.length;
    }

    void get(int id, Lane[] into, int row) {
        long[] page = words.page(id);
        int first = words.at(id);
        for (int key = 0, at = first + flagWords; key < keys.length; at += wordsOf(keys[key++].kind())) {
            into[key].valid()[row] = flag(page, first, key);
            byte[] text = keys[key].kind().isBytes() ? texts.get(key).get(id) : null;
            into[key].values()[row] = text != null ? into[key].append(text, 0, text.length) : page[at];
            if (keys[key].kind() == Kind.DECIMAL) {
                into[key].high()[row] = page[at + 1];
            }
        }
    }

    void clear(int id) {
        words.clear(id);
        texts.forEach(each -> each.set(id, null));
    }

    /** The heap that an id without values takes. */
    long leastBytes() {
        return words.bytesPerId();
    }

    /** About the heap that the values of a row take here. */
    long bytesOf(Lane[] lanes, int row) {
        long bytes = words.bytesPerId();
        for (int key = 0; key < keys.length; key++) {
            if (keys[key].kind().isBytes()) {
                bytes += Entries.ARRAY_BYTES
                        + (Lane.spanLength(lanes[key].values()[row])
                                & -lanes[key].valid()[row]);
            }
        }
        return bytes;
    }

    long bytesOf(int id) {
        long bytes = words.bytesPerId();
        for (int key = 0; key < keys.length; key++) {
            byte[] text = keys[key].kind().isBytes() ? texts.get(key).get(id) : null;
            bytes += text == null ? 0 : Entries.ARRAY_BYTES + text.length;
        }
        return bytes;
    }

    void write(int id, DataOutput out) throws IOException {
        out.writeBoolean(has(id));
        if (has(id)) {
            Lane[] lanes = lanes(1);
            get(id, lanes, 0);
            for (int key = 0; key < keys.length; key++) {
                SortValue.write(SortValue.of(keys[key].kind(), lanes[key], 0), out);
            }
        }
    }

    /** What {@link #write} wrote, as one row of lanes. */
    Lane @Nullable [] read(DataInput in) throws IOException {
        if (!in.readBoolean()) {
            return null;
        }
        Lane[] lanes = new Lane[keys.length];
        for (int key = 0; key < keys.length; key++) {
            lanes[key] = Objects.requireNonNull(SortValue.read(in)).toLane(keys[key].kind());
        }
        return lanes;
    }
}
