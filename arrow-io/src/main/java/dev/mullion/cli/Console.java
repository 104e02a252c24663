package dev.mullion.cli;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/**
 * The three standard streams, as bytes. Text is written in UTF-8.
 *
 * @param errIsTerminal whether a person is watching standard error
 */
record Console(InputStream in, OutputStream out, OutputStream err, boolean errIsTerminal) {
    private static final String WIPE_LINE = "\r\u001b[K";

    /** The streams as plain files, whose channels copy nothing and can be interrupted. */
    static Console ofProcess() {
        // Java can only tell whether input and output both are terminals, so the launcher says.
        String terminal = System.getProperty("mullion.terminal");
        return new Console(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Boolean.parseBoolean(terminal));
    }

    void print(String text) throws IOException {
        out.write(TerminalText.escapeLines(text).getBytes(StandardCharsets.UTF_8));
    }

    void report(String message) {
        writer(err).println((errIsTerminal ? WIPE_LINE : "") + "mullion: " + TerminalText.escapeLines(message));
    }

    void warn(String warning) {
        report("warning: " + warning);
    }

    /** Replaces the terminal's last line. */
    void status(String line) {
        writer(err).append(WIPE_LINE).append(line).flush();
    }

    static PrintWriter writer(OutputStream stream) {
        return new PrintWriter(stream, true, StandardCharsets.UTF_8);
    }
}
