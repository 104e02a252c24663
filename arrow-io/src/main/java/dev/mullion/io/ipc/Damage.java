package dev.mullion.io.ipc;

/** Arrow data that breaks the format's rules. The reader adds the place and throws it on as a {@link DataException}. */
final class Damage extends RuntimeException {
    private static final long serialVersionUID = 1;

    Damage(String reason) {
        super(reason);
    }

    static Damage cutShort() {
        return new Damage("it is cut short");
    }

    static void unless(boolean sound, String reason) {
        if (!sound) {
            throw new Damage(reason);
        }
    }
}
