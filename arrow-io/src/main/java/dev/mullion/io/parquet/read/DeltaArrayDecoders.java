package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;

/** The delta encodings of byte arrays. */
final class DeltaArrayDecoders {
    private DeltaArrayDecoders() {}

    /** {@code DELTA_LENGTH_BYTE_ARRAY}: all lengths, and then all bytes. */
    static final class Lengths implements ValueDecoder {
        private final PageCursor page;
        private final DeltaDecoder encoded;
        private final int[] lengths = new int[BLOCK];

        Lengths(PageCursor page) {
            this.page = page;
            encoded = DeltaDecoder.split(page);
        }

        @Override
        public void read(Values into, int count) {
            long total = encoded.readLengths(lengths, count);
            copyMemory(page.take(total), into.append(lengths, count), total);
        }
    }

    /** {@code DELTA_BYTE_ARRAY}: how much each value shares with the one before, and then the rest of each. */
    static final class Prefixes implements ValueDecoder {
        private final PageCursor page;
        private final DeltaDecoder encodedPrefixes;
        private final DeltaDecoder encodedSuffixes;
        private final Bytes last;
        private final int[] prefixes = new int[BLOCK];
        private final int[] lengths = new int[BLOCK];

        /** @param last the chunk's latest value, which parquet-mr before 1.8 refers to even from the next page */
        Prefixes(PageCursor page, Bytes last) {
            this.page = page;
            this.last = last;
            encodedPrefixes = DeltaDecoder.split(page);
            encodedSuffixes = DeltaDecoder.split(page);
        }

        @Override
        public void read(Values into, int count) {
            encodedPrefixes.readLengths(prefixes, count);
            long suffix = page.take(encodedSuffixes.readLengths(lengths, count));
            long length = last.size();
            for (int i = 0; i < count; i++) {
                Damage.unless(prefixes[i] <= length, "a value shares more than the one before it has");
                length = (long) prefixes[i] + lengths[i];
                Damage.unless(length <= Integer.MAX_VALUE, "a value has an impossible length");
                lengths[i] = (int) length;
            }
            long previous = last.address();
            long target = into.append(lengths, count);
            for (int i = 0; i < count; i++) {
                int rest = lengths[i] - prefixes[i];
                copyMemory(previous, target, prefixes[i]);
                Bytes.copyPadded(suffix, target + prefixes[i], rest);
                suffix += rest;
                previous = target;
                target += lengths[i];
            }
            last.clear();
            copyMemory(previous, last.append(length), length);
        }
    }
}
