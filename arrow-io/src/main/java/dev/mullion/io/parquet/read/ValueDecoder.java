package dev.mullion.io.parquet.read;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Decodes the values of one page, a block at a time. */
interface ValueDecoder {
    /** The most values or levels in one call. So many keep a decoder's scratch in the processor's nearest caches. */
    int BLOCK = 2048;

    void read(Values into, int count);

    /** For any encoding but those of a dictionary's indices. */
    static ValueDecoder of(Encoding encoding, Node.Leaf leaf, PageCursor page, Bytes scratch) {
        Type type = leaf.physicalType();
        boolean isArray = type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
        if (encoding == Encoding.PLAIN) {
            return PlainDecoders.of(type, page);
        } else if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
            return new RleDecoder(page.split(page.readInt()), 1);
        } else if (encoding == Encoding.DELTA_BINARY_PACKED && (type == Type.INT32 || type == Type.INT64)) {
            return new DeltaDecoder(page);
        } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && isArray) {
            return new DeltaArrayDecoders.Lengths(page);
        } else if (encoding == Encoding.DELTA_BYTE_ARRAY && isArray) {
            return new DeltaArrayDecoders.Prefixes(page, scratch);
        } else if (encoding == Encoding.BYTE_STREAM_SPLIT && type != Type.BOOLEAN && type != Type.BYTE_ARRAY) {
            return new ByteStreamSplitDecoder(page, leaf.width());
        }
        throw new Damage("a page of " + type + " values has the encoding " + encoding);
    }
}
