package dev.mullion.engine.frame;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one call remembers of the rows that have gone by, for each of some partitions: a few longs, which start as
 * zeros, and an object for what they cannot hold. An object is a {@code long[]} or the immutable state of a user's
 * aggregate, which is {@link Storable} and is read back as its bytes.
 */
public final class Summary {
    private final long[] words;
    private final @Nullable Object[] objects;

    /** An object that can be written out. */
    public interface Storable {
        byte[] toBytes() throws IOException;
    }

    /** It has the longs of one partition to spare. */
    public Summary(int partitions, int width) {
        this(new long[(partitions + 1) * width], new Object[partitions]);
    }

    private Summary(long[] words, @Nullable Object[] objects) {
        this.words = words;
        this.objects = objects;
    }

    /** The summary of one partition. */
    public static Summary of(long... words) {
        return new Summary(words, new Object[1]);
    }

    /** The longs of one partition after another. */
    public long[] words() {
        return words;
    }

    public int partitions() {
        return objects.length;
    }

    public @Nullable Object object(int partition) {
        return objects[partition];
    }

    public void setObject(int partition, @Nullable Object object) {
        objects[partition] = object;
    }

    /** One partition alone, without the longs to spare. */
    public Summary only(int partition, int width) {
        Summary one = of(Arrays.copyOfRange(words, partition * width, (partition + 1) * width));
        one.setObject(0, objects[partition]);
        return one;
    }

    public Summary copy() {
        return new Summary(
                words.clone(),
                Arrays.stream(objects)
                        .map(object -> object instanceof long[] more ? more.clone() : object)
                        .toArray());
    }

    public void write(DataOutput out) throws IOException {
        write(words, out);
        out.writeInt(objects.length);
        for (Object object : objects) {
            byte[] bytes = object instanceof Storable storable
                    ? storable.toBytes()
                    : object instanceof byte[] read ? read : null;
            out.writeBoolean(bytes != null);
            if (bytes != null) {
                out.writeInt(bytes.length);
                out.write(bytes);
            } else {
                write(object == null ? new long[0] : (long[]) object, out);
            }
        }
    }

    private static void write(long[] longs, DataOutput out) throws IOException {
        out.writeInt(longs.length);
        for (long word : longs) {
            out.writeLong(word);
        }
    }

    public static Summary read(DataInput in) throws IOException {
        Summary summary = new Summary(readLongs(in), new Object[in.readInt()]);
        for (int partition = 0; partition < summary.partitions(); partition++) {
            if (in.readBoolean()) {
                byte[] bytes = new byte[in.readInt()];
                in.readFully(bytes);
                summary.setObject(partition, bytes);
            } else {
                long[] more = readLongs(in);
                summary.setObject(partition, more.length == 0 ? null : more);
            }
        }
        return summary;
    }

    private static long[] readLongs(DataInput in) throws IOException {
        long[] longs = new long[in.readInt()];
        for (int i = 0; i < longs.length; i++) {
            longs[i] = in.readLong();
        }
        return longs;
    }
}
