package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts text into chunks of whole records. It follows only the quotes, which is far less work than splitting. */
final class ChunkCutter {
    private static final int MAX_ROW_BYTES = 1 << 30;

    private final InputStream text;
    private final Dialect dialect;
    private final int chunkBytes;
    private byte[] rest = {};
    private boolean exhausted;

    /** Where the quotes last followed end, or where the one that is open starts. */
    private int lastQuote;

    private boolean inQuotes;

    ChunkCutter(InputStream text, Dialect dialect, int chunkBytes) {
        this.text = text;
        this.dialect = dialect;
        this.chunkBytes = chunkBytes;
    }

    boolean isExhausted() {
        return exhausted;
    }

    /** Fills a chunk with the next records, or with none after the last. A cell that is too long ends the text. */
    void next(Chunk chunk) throws IOException {
        int length = rest.length;
        System.arraycopy(rest, 0, chunk.reserve(length), 0, length);
        int cut = 0;
        for (int wanted = Math.max(chunkBytes, length + 1); cut == 0 && !exhausted; wanted *= 2) {
            byte[] bytes = chunk.reserve(wanted);
            length += text.readNBytes(bytes, length, wanted - length);
            cut = lastRecordEnd(bytes, length);
            exhausted = length < wanted || (cut == 0 && endsInOverlongCell(bytes, length));
            if (cut == 0 && !exhausted && length >= MAX_ROW_BYTES) {
                throw new IOException("a row is longer than the limit of 1 GiB");
            }
        }
        cut = exhausted ? length : cut;
        rest = Arrays.copyOfRange(chunk.bytes(), cut, length);
        chunk.setLength(cut);
    }

    /** 0 if no record is known to be whole. */
    private int lastRecordEnd(byte[] bytes, int length) {
        // A last CR may be half of a CRLF.
        int to = length > 0 && bytes[length - 1] == '\r' ? length - 1 : length;
        int cut = 0;
        lastQuote = 0;
        inQuotes = false;
        for (int at = 0; at < to; ) {
            int quote = Bytes.indexOf(bytes, at, to, Dialect.QUOTE);
            int lineEnd = quote;
            while (lineEnd > at && !Dialect.isLineBreak(bytes[lineEnd - 1])) {
                lineEnd--;
            }
            cut = lineEnd > at ? lineEnd : cut;
            at = quote + 1;
            if (quote < to && dialect.opensField(bytes, quote)) {
                int closing = Dialect.closingQuote(bytes, at, to);
                inQuotes = closing == to;
                lastQuote = inQuotes ? at : closing;
                at = closing + 1;
            }
        }
        return cut;
    }

    private boolean endsInOverlongCell(byte[] bytes, int length) {
        int start = inQuotes ? lastQuote : length;
        while (start > lastQuote && !dialect.startsField(bytes, start)) {
            start--;
        }
        // The last bytes may be part of a delimiter or a line break.
        return Chunk.isOverlong(bytes, start, length - Integer.BYTES);
    }
}
