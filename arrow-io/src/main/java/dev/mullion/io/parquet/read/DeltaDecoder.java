package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getByte;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;

/**
 * The encoding {@code DELTA_BINARY_PACKED}: a first value, and blocks of differences. A block states its least difference,
 * and each of its miniblocks packs the excess in a bit width of its own. All sums wrap around.
 */
final class DeltaDecoder implements ValueDecoder {
    private final PageCursor page;
    private final long miniblocksPerBlock;
    private final long miniblockSize;
    private final long[] decoded = new long[BLOCK];

    /** The differences in miniblocks that are not yet started. */
    private long unstarted;

    private boolean isFirstPending;
    private long previous;
    private long leastDelta;
    private PageCursor bitWidths;

    private long leftInMiniblock;
    private int bitWidth;
    private long packed;
    private long nextBit;

    DeltaDecoder(PageCursor page) {
        this.page = page;
        long blockSize = page.readVarint();
        miniblocksPerBlock = page.readVarint();
        long count = page.readVarint();
        Damage.unless(
                (blockSize | miniblocksPerBlock | count) >>> 31 == 0
                        && blockSize > 0
                        && miniblocksPerBlock > 0
                        && blockSize % (8 * miniblocksPerBlock) == 0,
                "a page's delta blocks have an impossible size");
        miniblockSize = blockSize / miniblocksPerBlock;
        previous = page.readZigZag();
        isFirstPending = count > 0;
        unstarted = Math.max(0, count - 1);
        bitWidths = page.split(0);
    }

    /** A decoder of the numbers at the cursor, which moves on to what follows them. */
    static DeltaDecoder split(PageCursor page) {
        DeltaDecoder decoder = new DeltaDecoder(page.copy());
        DeltaDecoder skipper = new DeltaDecoder(page);
        while (skipper.unstarted > 0) {
            skipper.startMiniblock();
        }
        return decoder;
    }

    @Override
    public void read(Values into, int count) {
        decode(count);
        long target = into.append(count);
        if (into.width() == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                putLong(target + 8L * i, decoded[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                putInt(target + 4L * i, (int) decoded[i]);
            }
        }
    }

    /** Returns their sum. */
    long readLengths(int[] into, int count) {
        decode(count);
        long sum = 0;
        for (int i = 0; i < count; i++) {
            into[i] = (int) decoded[i];
            Damage.unless(into[i] >= 0, "a value has a negative length");
            sum += into[i];
        }
        return sum;
    }

    private void decode(int count) {
        int done = 0;
        if (isFirstPending) {
            decoded[done++] = previous;
            isFirstPending = false;
        }
        while (done < count) {
            if (leftInMiniblock == 0) {
                startMiniblock();
            }
            int length = (int) Math.min(count - done, leftInMiniblock);
            unpack(done, done + length);
            leftInMiniblock -= length;
            done += length;
        }
    }

    private void unpack(int from, int to) {
        long mask = bitWidth == 0 ? 0 : -1L >>> (Long.SIZE - bitWidth);
        long value = previous;
        long bit = nextBit;
        for (int i = from; i < to; i++, bit += bitWidth) {
            long at = packed + (bit >>> 3);
            int shift = (int) bit & 7;
            // Above 57 bits, a value can reach into a ninth byte.
            long bits = (getLong(at) >>> shift) | (((long) getByte(at + 8) << 1) << (63 - shift));
            value += leastDelta + (bits & mask);
            decoded[i] = value;
        }
        previous = value;
        nextBit = bit;
    }

    private void startMiniblock() {
        Damage.unless(unstarted > 0, "a page is too short for its values");
        if (bitWidths.remaining() == 0) {
            leastDelta = page.readZigZag();
            bitWidths = page.split(miniblocksPerBlock);
        }
        bitWidth = bitWidths.readByte();
        Damage.unless(bitWidth <= Long.SIZE, "a page's deltas are wider than 64 bits");
        leftInMiniblock = Math.min(miniblockSize, unstarted);
        unstarted -= leftInMiniblock;
        // Some writers do not fill the last miniblock of a page.
        long needed = (leftInMiniblock * bitWidth + 7) / 8;
        packed = page.take(Math.max(needed, Math.min(miniblockSize * bitWidth / 8, page.remaining())));
        nextBit = 0;
    }
}
