package dev.mullion.model.tree;

import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.nio.charset.StandardCharsets;

/** The sizes past which a request or its input is refused. */
public final class Limits {
    public static final int REQUEST_BYTES = 1 << 20;
    public static final int NESTING = 200;
    public static final int OUTPUTS = 10_000;
    public static final int ROWS = Integer.MAX_VALUE;

    private Limits() {}

    public static void checkRequestSize(String text) {
        if (text.length() > REQUEST_BYTES || text.getBytes(StandardCharsets.UTF_8).length > REQUEST_BYTES) {
            throw new RequestException("the request is larger than the limit of 1 MB");
        }
    }

    public static void checkNesting(int depth) {
        if (depth > NESTING) {
            throw new RequestException("the request's nesting is deeper than the limit of " + NESTING);
        }
    }

    public static void checkOutputs(int count) {
        if (count > OUTPUTS) {
            throw new RequestException("the request has more outputs than the limit of 10,000");
        }
    }

    /** The count as an int, if that many rows can be held at once. */
    public static int checkRows(long count) {
        if (count > ROWS) {
            throw new DataException("the input has more rows than the limit of 2,147,483,647 held at once");
        }
        return (int) count;
    }
}
