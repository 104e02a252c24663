package dev.mullion.io.parquet.read;

import dev.mullion.model.DataException;

/** Parquet data that breaks the format's rules. It reaches the caller as a {@link DataException}. */
final class Damage extends RuntimeException {
    private static final long serialVersionUID = 1;

    Damage(String reason) {
        super(reason);
    }

    static void unless(boolean sound, String reason) {
        if (!sound) {
            throw new Damage(reason);
        }
    }

    /** Puts a place, such as a column, before the reason of a damage or a refusal. */
    static RuntimeException at(String place, RuntimeException failure) {
        if (failure instanceof DataException refusal) {
            return new DataException(place + ": " + refusal.reason());
        }
        return failure instanceof Damage ? new Damage(place + ": " + failure.getMessage()) : failure;
    }

    /** What the caller is to see of a failure in this file. */
    static RuntimeException explained(String file, RuntimeException failure) {
        if (failure instanceof DataException refusal) {
            return new DataException(refusal.reason(), file, null);
        }
        return failure instanceof Damage
                ? new DataException("the Parquet data is damaged: " + failure.getMessage(), file, null)
                : failure;
    }
}
