package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putByte;
import static org.apache.arrow.memory.util.MemoryUtil.setMemory;

import java.util.Arrays;

/** The encoding {@code RLE}, of levels, booleans and dictionary indices: runs of one value, and runs of packed bits. */
final class RleDecoder implements LevelDecoder, ValueDecoder {
    private final PageCursor page;
    private final int bitWidth;
    private final long mask;

    private long leftInRun;
    private boolean isPacked;
    private int repeated;
    private long packed;
    private long nextBit;

    RleDecoder(PageCursor page, int bitWidth) {
        Damage.unless(bitWidth <= Integer.SIZE, "a page's indices are wider than 32 bits");
        this.page = page;
        this.bitWidth = bitWidth;
        this.mask = (1L << bitWidth) - 1;
    }

    void readIndices(int[] into, int count) {
        for (int done = 0; done < count; ) {
            int length = takeFromRun(count - done);
            if (isPacked) {
                unpack(into, done, done + length);
            } else {
                Arrays.fill(into, done, done + length, repeated);
            }
            done += length;
        }
    }

    @Override
    public void read(Values booleans, int count) {
        readLevels(booleans.append(count), count, 1);
    }

    @Override
    public int readLevels(long target, int count, int max) {
        int atMax = 0;
        for (int done = 0; done < count; ) {
            int length = takeFromRun(count - done);
            if (isPacked) {
                atMax += unpackLevels(target + done, length, max);
            } else {
                Damage.unless(repeated <= max, "a level is higher than its column allows");
                setMemory(target + done, length, (byte) repeated);
                atMax += repeated == max ? length : 0;
            }
            done += length;
        }
        return atMax;
    }

    private void unpack(int[] into, int from, int to) {
        long source = packed;
        long bit = nextBit;
        for (int i = from; i < to; i++, bit += bitWidth) {
            into[i] = (int) ((getLong(source + (bit >>> 3)) >>> (bit & 7)) & mask);
        }
        nextBit = bit;
    }

    private int unpackLevels(long target, int count, int max) {
        long source = packed;
        long bit = nextBit;
        int below = 0;
        int excess = 0;
        for (int i = 0; i < count; i++, bit += bitWidth) {
            int level = (int) ((getLong(source + (bit >>> 3)) >>> (bit & 7)) & mask);
            putByte(target + i, (byte) level);
            below += (level - max) >>> 31;
            excess |= max - level;
        }
        Damage.unless(excess >= 0, "a level is higher than its column allows");
        nextBit = bit;
        return count - below;
    }

    private int takeFromRun(int wanted) {
        while (leftInRun == 0) {
            startRun();
        }
        int length = (int) Math.min(wanted, leftInRun);
        leftInRun -= length;
        return length;
    }

    private void startRun() {
        long header = page.readVarint();
        Damage.unless(header >>> Integer.SIZE == 0, "a run claims an impossible length");
        long length = header >>> 1;
        isPacked = (header & 1) != 0;
        if (isPacked) {
            // Some writers do not fill the last group of eight.
            long bytes = Math.min(length * bitWidth, page.remaining());
            packed = page.take(bytes);
            nextBit = 0;
            leftInRun = bytes == length * bitWidth ? length * 8 : bytes * 8 / bitWidth;
        } else {
            int bytes = (bitWidth + 7) / 8;
            repeated = (int) (getLong(page.take(bytes)) & ((1L << (8 * bytes)) - 1));
            leftInRun = length;
        }
    }
}
