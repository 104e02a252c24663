package dev.mullion.cli;

import dev.mullion.model.RequestException;
import picocli.CommandLine.Option;

/** How much of a table is printed. */
final class RowsArgument {
    @Option(
            names = {"-n", "--rows"},
            paramLabel = "N",
            description = "Rows to print (default: 20).")
    int rows = 20;

    int limit() {
        if (rows < 0) {
            throw new RequestException("--rows must be at least 0, not " + rows);
        }
        return rows;
    }
}
