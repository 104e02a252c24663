package dev.mullion.dialect.pulse;

/** Pulse's error codes. Where its dry run and its real run disagree, the real run's is used. */
final class Codes {
    static final String INVALID = "PULSE_WINDOW_INVALID";
    static final String VALIDATION = "SERVICE_VALIDATION";
    static final String FIELD_TYPE = "PULSE_FIELD_TYPE_UNSUPPORTED";
    static final String CONFIG = "PROCESSING_CONFIG";

    private Codes() {}
}
