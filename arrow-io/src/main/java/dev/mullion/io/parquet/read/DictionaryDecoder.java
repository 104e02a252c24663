package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.getLong;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;
import static org.apache.arrow.memory.util.MemoryUtil.putLong;

/** The encodings {@code RLE_DICTIONARY} and {@code PLAIN_DICTIONARY}: indices of the values on the dictionary page. */
final class DictionaryDecoder implements ValueDecoder {
    private final Values dictionary;
    private final RleDecoder encoded;
    private final int[] indices = new int[BLOCK];
    private final int[] lengths;

    DictionaryDecoder(PageCursor page, Values dictionary) {
        this.dictionary = dictionary;
        this.encoded = new RleDecoder(page, page.readByte());
        this.lengths = new int[dictionary.width() == Values.VARIABLE ? BLOCK : 0];
    }

    @Override
    public void read(Values into, int count) {
        encoded.readIndices(indices, count);
        checkIndices(count);
        long entries = dictionary.data().address();
        switch (dictionary.width()) {
            case Values.VARIABLE -> gatherArrays(entries, into, count);
            case Integer.BYTES -> gatherInts(entries, into.append(count), count);
            case Long.BYTES -> gatherLongs(entries, into.append(count), count);
            default -> gather(entries, into.append(count), count, dictionary.width());
        }
    }

    private void checkIndices(int count) {
        int last = dictionary.count() - 1;
        int negative = 0;
        for (int i = 0; i < count; i++) {
            negative |= indices[i] | (last - indices[i]);
        }
        if (negative < 0) {
            throw new Damage("an index is outside its dictionary of " + dictionary.count() + " values");
        }
    }

    private void gatherInts(long entries, long target, int count) {
        for (int i = 0; i < count; i++) {
            putInt(target + 4L * i, getInt(entries + 4L * indices[i]));
        }
    }

    private void gatherLongs(long entries, long target, int count) {
        for (int i = 0; i < count; i++) {
            putLong(target + 8L * i, getLong(entries + 8L * indices[i]));
        }
    }

    private void gather(long entries, long target, int count, long width) {
        for (int i = 0; i < count; i++) {
            copyMemory(entries + width * indices[i], target + width * i, width);
        }
    }

    private void gatherArrays(long entries, Values into, int count) {
        locate(count);
        copyArrays(entries, into.append(lengths, count), count);
    }

    /** Replaces each index with the offset of its entry, and notes the length. */
    private void locate(int count) {
        long offsets = dictionary.offsets().address();
        for (int i = 0; i < count; i++) {
            long startAndEnd = getLong(offsets + 4L * indices[i]);
            indices[i] = (int) startAndEnd;
            lengths[i] = (int) (startAndEnd >>> 32) - (int) startAndEnd;
        }
    }

    private void copyArrays(long entries, long target, int count) {
        for (int i = 0; i < count; i++) {
            Bytes.copyPadded(entries + indices[i], target, lengths[i]);
            target += lengths[i];
        }
    }
}
