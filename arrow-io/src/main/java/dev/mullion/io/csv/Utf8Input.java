package dev.mullion.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.util.Arrays;

/** A text file as a stream of UTF-8. One that is said to be UTF-8 already is passed on unchecked. */
public final class Utf8Input {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private Utf8Input() {}

    /** The text after a byte-order mark and some lines. The stream moves the file's position, and needs no closing. */
    static InputStream open(SeekableByteChannel file, Charset encoding, long skipLines) throws IOException {
        InputStream raw = Channels.newInputStream(file.position(0));
        PushbackInputStream text =
                new PushbackInputStream(new BufferedInputStream(of(raw, encoding)), BYTE_ORDER_MARK.length);
        skipIfNext(text, BYTE_ORDER_MARK);
        long skipped = 0;
        for (int next; skipped < skipLines && (next = text.read()) >= 0; ) {
            if (next == '\r') {
                skipIfNext(text, new byte[] {'\n'});
            }
            skipped += Dialect.isLineBreak(next) ? 1 : 0;
        }
        return text;
    }

    /** It gives what has arrived without waiting for more. */
    public static InputStream of(InputStream raw, Charset encoding) {
        return encoding.equals(UTF_8) ? raw : new Encoded(new InputStreamReader(raw, encoding.newDecoder()));
    }

    private static void skipIfNext(PushbackInputStream text, byte[] expected) throws IOException {
        byte[] next = text.readNBytes(expected.length);
        if (!Arrays.equals(next, expected)) {
            text.unread(next);
        }
    }

    private static final class Encoded extends InputStream {
        private final Reader reader;
        private final char[] chars = new char[1 << 13];
        private ByteArrayInputStream piece = new ByteArrayInputStream(new byte[0]);

        Encoded(Reader reader) {
            this.reader = reader;
        }

        @Override
        public int read() throws IOException {
            return filledPiece().read();
        }

        @Override
        public int read(byte[] into, int at, int count) throws IOException {
            return filledPiece().read(into, at, count);
        }

        private InputStream filledPiece() throws IOException {
            int count = piece.available() > 0 ? 0 : reader.read(chars, 0, chars.length - 1);
            if (count > 0) {
                if (Character.isHighSurrogate(chars[count - 1])) {
                    count += Math.max(0, reader.read(chars, count, 1));
                }
                piece = new ByteArrayInputStream(new String(chars, 0, count).getBytes(UTF_8));
            }
            return piece;
        }
    }
}
