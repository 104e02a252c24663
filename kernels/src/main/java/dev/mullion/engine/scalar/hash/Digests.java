package dev.mullion.engine.scalar.hash;

import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.text.TextWriter;
import java.security.DigestException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;

/** Message digests of text and binary values, in hexadecimal. */
public final class Digests {
    private Digests() {}

    /** For an algorithm that every Java platform has, whose digests are a multiple of four bytes long. */
    public static BoundExpr bind(String name, String algorithm, BoundExpr given) {
        if (!given.kind().isBytes() && given.kind() != Kind.NULL) {
            throw Kernels.wrongTypes(name, "text or a binary value", List.of(given));
        }
        BoundExpr operand = given.kind() == Kind.NULL ? Casts.to(given, ValueType.TEXT) : given;
        return Kernels.strict(name, ValueType.TEXT, List.of(operand), (in, rows, out) -> {
            try {
                digest(MessageDigest.getInstance(algorithm), in[0], rows, out);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static void digest(MessageDigest digest, Lane in, int rows, Lane out) throws DigestException {
        int length = digest.getDigestLength();
        byte[] bytes = new byte[length + Long.BYTES];
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            if (out.valid()[i] != 0) {
                digest.update(in.bytes(), Lane.spanStart(in.values()[i]), Lane.spanLength(in.values()[i]));
                digest.digest(bytes, 0, length);
                for (int at = 0; at < length; at += Integer.BYTES) {
                    text.word(hex(Bytes.word(bytes, at, Integer.BYTES)), Long.BYTES);
                }
                text.endRow(i);
            }
        }
    }

    /** The eight digits of four bytes, the first one lowest. */
    private static long hex(long bytes) {
        long spread = (bytes | (bytes << 16)) & 0x0000_FFFF_0000_FFFFL;
        spread = (spread | (spread << 8)) & 0x00FF_00FF_00FF_00FFL;
        long digits = ((spread >>> 4) | (spread << 8)) & (0xF * Bytes.LOW_BITS);
        long isLetter = ((digits + 6 * Bytes.LOW_BITS) >>> 4) & Bytes.LOW_BITS;
        return digits + '0' * Bytes.LOW_BITS + isLetter * ('a' - '0' - 10);
    }
}
