package dev.mullion.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one JVM is to measure, as {@code compare.py} writes it to the file that the property {@code mullion.job} names.
 *
 * @param plainAllocator whether runs use Arrow's own allocator in place of Mullion's
 * @param warmups how often every case runs before the first is timed
 * @param inspections the file to write each case's {@link Inspection} to, if they are wanted
 */
record Job(boolean plainAllocator, int warmups, @Nullable File inspections, List<Case> cases) {
    /**
     * A request on a table.
     *
     * @param threads the number of threads, or 0 for the default
     * @param batchRows the size of the batches that the table is read in, or 0 for one root
     */
    record Case(String name, File table, String language, String request, int threads, int batchRows) {
        /** Whether the result is all the request's own, where a select list adds to the input. */
        boolean isStatement() {
            return request.startsWith("SELECT");
        }

        WindowPlan plan() {
            return switch (language) {
                case "sql" -> Mullion.sql(request);
                case "pulse" -> Mullion.pulse(request);
                case "ggaction" -> Mullion.ggaction(request);
                case "tamr" -> Mullion.tamr(request);
                case "vega" -> Mullion.vega(request);
                default -> throw new IllegalArgumentException("unknown language: " + language);
            };
        }
    }

    static Job load() {
        String file = System.getProperty("mullion.job");
        if (file == null) {
            throw new IllegalStateException("no -Dmullion.job=FILE: run the benchmarks with benchmarks/compare.py");
        }
        try {
            return new ObjectMapper().readValue(new File(file), Job.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
