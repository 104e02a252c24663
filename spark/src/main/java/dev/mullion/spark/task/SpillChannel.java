package dev.mullion.spark.task;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.function.LongConsumer;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file whose writes are counted, and perhaps encrypted. The cipher is AES in counter mode, which can be read
 * from any byte on. Each file has a random key that never leaves memory, and is only appended to, so no part of a key
 * stream is used twice.
 */
final class SpillChannel implements SeekableByteChannel {
    private static final int BLOCK_BYTES = 16;
    private static final int KEY_BYTES = 32;
    private static final int LARGEST_PIECE = 1 << 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SeekableByteChannel file;
    private final @Nullable SecretKey key;
    private final LongConsumer written;

    SpillChannel(SeekableByteChannel file, boolean encrypts, LongConsumer written) {
        this.file = file;
        this.written = written;
        key = encrypts ? newKey() : null;
    }

    private static SecretKey newKey() {
        byte[] bytes = new byte[KEY_BYTES];
        RANDOM.nextBytes(bytes);
        return new SecretKeySpec(bytes, "AES");
    }

    @Override
    public int write(ByteBuffer bytes) throws IOException {
        int count = key == null ? file.write(bytes) : writeEncrypted(bytes, key);
        written.accept(count);
        return count;
    }

    private int writeEncrypted(ByteBuffer bytes, SecretKey secret) throws IOException {
        byte[] piece = new byte[Math.min(bytes.remaining(), LARGEST_PIECE)];
        bytes.get(piece);
        ByteBuffer encrypted = ByteBuffer.wrap(applyKeyStream(secret, file.position(), piece, piece.length));
        while (encrypted.hasRemaining()) {
            file.write(encrypted);
        }
        return piece.length;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        if (key == null) {
            return file.read(into);
        }
        long position = file.position();
        byte[] piece = new byte[Math.min(into.remaining(), LARGEST_PIECE)];
        int count = file.read(ByteBuffer.wrap(piece));
        if (count > 0) {
            into.put(applyKeyStream(key, position, piece, count));
        }
        return count;
    }

    /** Encrypts or decrypts the bytes that lie at a position of the file. */
    private static byte[] applyKeyStream(SecretKey secret, long position, byte[] bytes, int count) throws IOException {
        byte[] counter = ByteBuffer.allocate(BLOCK_BYTES)
                .putLong(Long.BYTES, position / BLOCK_BYTES)
                .array();
        try {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, secret, new IvParameterSpec(counter));
            cipher.update(new byte[(int) (position % BLOCK_BYTES)]);
            return cipher.doFinal(bytes, 0, count);
        } catch (GeneralSecurityException e) {
            throw new IOException("the cipher failed: " + e.getMessage(), e);
        }
    }

    @Override
    public long position() throws IOException {
        return file.position();
    }

    @Override
    public SeekableByteChannel position(long position) throws IOException {
        file.position(position);
        return this;
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new UnsupportedOperationException("a temporary file is only appended to");
    }

    @Override
    public boolean isOpen() {
        return file.isOpen();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
