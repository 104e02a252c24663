package dev.mullion.cli;

import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Interval;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What makes a run part of a stream. */
final class StreamArguments {
    @Option(
            names = "--state",
            paramLabel = "FILE",
            description = "Go on from the state in this file, if there is one, and save the new state there.")
    @Nullable
    Path state;

    @Option(
            names = "--finish",
            description =
                    "With --state, also give the rows that wait for later ones, and end the stream. It needs no INPUT.")
    boolean finish;

    @Option(names = "--stream", description = "Take rows as they arrive, and write each result as soon as it is final.")
    boolean asTheyArrive;

    @Option(
            names = "--lateness",
            paramLabel = "SPAN",
            description = "How far out of order a stream's rows may come: an interval such as 10min, or a number.")
    @Nullable
    String lateness;

    @Option(names = "--late-rows", paramLabel = "FILE", description = "Write a stream's late rows here, and go on.")
    @Nullable
    Path lateRows;

    /** Whether the run is a stream's. Flags that then have no meaning are refused. */
    boolean areGiven() {
        boolean isStream = state != null || asTheyArrive;
        if (finish && state == null) {
            throw new RequestException("--finish needs --state");
        } else if (!isStream && (lateness != null || lateRows != null)) {
            throw new RequestException(
                    (lateness != null ? "--lateness" : "--late-rows") + " needs --state or --stream");
        } else if (InputArguments.STANDARD_STREAM.equals(state) || InputArguments.STANDARD_STREAM.equals(lateRows)) {
            throw new RequestException("--state and --late-rows take a file, not -");
        }
        return isStream;
    }

    Options withLateness(Options options) {
        if (lateness == null) {
            return options;
        } else if (lateness.matches("-?\\d+(\\.\\d+)?")) {
            return options.withLateness(Double.parseDouble(lateness));
        }
        return options.withLateness(
                Interval.parse(lateness.replaceFirst("(?i)^\\s*interval\\b", "").replace("'", ""))
                        .filter(interval -> !interval.followsCalendar())
                        .orElseThrow(() ->
                                new RequestException("--lateness takes a number, or a fixed interval such as 10min or"
                                        + " '2 days', not '" + lateness + "'"))
                        .time());
    }
}
