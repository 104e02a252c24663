package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.Excerpt;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects warnings about the parts of a request that are valid, but almost surely not what was meant. */
final class Traps {
    private static final int MOST_LISTED = 20;

    /** Nearly every zone changed its clocks once. One that has not since this time does not count. */
    private static final Instant LIVING_MEMORY = Instant.parse("2000-01-01T00:00:00Z");

    /** The functions that are commonly put on a named window whose frame is meant for the aggregates beside them. */
    private static final Set<String> RANKS_AND_SHIFTS =
            Set.of("row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile", "lag", "lead");

    private static final Set<String> CHANGES = Set.of("delta", "pct_change");

    private static final Set<String> GIVE_SECONDS = Set.of("avg", "median", "quantile_cont", "mad");

    /** Each warning with the first place that earned it. */
    private final Map<String, String> found = new LinkedHashMap<>();

    private final List<IgnoredFrame> ignored = new ArrayList<>();
    private final Set<FrameSpec> obeyed = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The statistics of durations, which are floats. */
    private final Set<BoundExpr> seconds = new HashSet<>();

    private String output = "";
    private boolean translating;

    /** @param mayShare whether the frame is no surprise if another call obeys it */
    private record IgnoredFrame(String function, FrameSpec frame, boolean mayShare, String place) {}

    /** Names the output being bound, which stands in for a place where the request has no text. */
    void enterOutput(String name) {
        output = "output \"" + name + "\"";
    }

    /**
     * Binds what a dialect's translation made. Its user chose neither which calls get a frame nor how long a day is.
     */
    void translated(Runnable binding) {
        boolean outer = translating;
        translating = true;
        binding.run();
        translating = outer;
    }

    void checkFrame(
            String function,
            FrameSpec frame,
            boolean isRead,
            WindowKeys window,
            Function<Node, BoundExpr> binder,
            @Nullable String place) {
        FrameExtent extent = new FrameExtent(frame, window, binder);
        if (!isRead) {
            if (!translating && !extent.isWholePartition()) {
                boolean mayShare =
                        RANKS_AND_SHIFTS.contains(function) || (CHANGES.contains(function) && extent.holdsCurrentRow());
                ignored.add(new IgnoredFrame(function, frame, mayShare, placeOrOutput(place)));
            }
            return;
        }
        obeyed.add(frame);
        extent.whyEmpty().ifPresent(cause -> add("this frame can never hold a row: " + cause, place));
        if (Stream.of(frame.start(), frame.end()).map(Bound::offset).anyMatch(Traps::hasPlainDays)) {
            checkZone(window.order().get(0).key().type(), "Frame.calendarRange", place);
        }
    }

    void noteCall(String function, List<BoundExpr> values, BoundExpr result) {
        if (GIVE_SECONDS.contains(function) && values.get(0).kind() == Kind.DURATION) {
            seconds.add(result);
        }
    }

    void checkFunction(Node.Apply call, List<BoundExpr> operands, @Nullable String place) {
        if (!translating
                && call.function().equals("/")
                && operands.get(0).kind() == Kind.DURATION
                && seconds.contains(operands.get(1))) {
            add(
                    "the divisor is a number of seconds, so this gives a duration; for a ratio, divide epoch(...) of the duration",
                    place);
        }
        boolean addsDays = switch (call.function()) {
            case "+", "-", "date_add", "date_sub", "datesub" -> true;
            case "time_bucket", "date_bin" -> operands.size() > 2;
            default -> false;
        };
        for (int side = 0; addsDays && side < 2; side++) {
            ValueType other = operands.get(1 - side).type();
            if (other.hasZone() && hasPlainDays(call.operands().get(side))) {
                checkZone(other, "Functions.calendarInterval", place);
            }
        }
    }

    private void checkZone(ValueType type, String typedFix, @Nullable String place) {
        if (!translating && changesClocks(type)) {
            add(
                    "a DAY is 24 hours and a WEEK 168, but the clocks change in " + type.zone()
                            + "; write INTERVAL n CALENDAR DAY or CALENDAR WEEK to keep the time of day (in Java, "
                            + typedFix + "), or count in hours",
                    place);
        }
    }

    private static boolean changesClocks(ValueType type) {
        try {
            return type.zone().getRules().nextTransition(LIVING_MEMORY) != null;
        } catch (RequestException unknownZone) {
            return false; // Fixed lengths of time need no zone, so the request is sound.
        }
    }

    /** Whether the node is an interval written in days or weeks, perhaps as text, cast, negated or multiplied. */
    private static boolean hasPlainDays(@Nullable Node written) {
        return written != null && hasPlainDays(written, 4);
    }

    private static boolean hasPlainDays(Node written, int levels) {
        Node node = Node.unlocated(written);
        if (node instanceof Node.Literal literal) {
            Object value = literal.value() instanceof String text
                    ? Interval.parse(text).orElse(null)
                    : literal.value();
            return value instanceof Interval interval && interval.hasPlainDays();
        }
        if (node instanceof Node.Cast cast) {
            return levels > 0 && hasPlainDays(cast.operand(), levels - 1);
        }
        return levels > 0
                && node instanceof Node.Apply apply
                && (apply.function().equals("*") || apply.function().equals("negate"))
                && apply.operands().stream().anyMatch(operand -> hasPlainDays(operand, levels - 1));
    }

    private void add(String warning, @Nullable String place) {
        found.putIfAbsent(warning, placeOrOutput(place));
    }

    private String placeOrOutput(@Nullable String place) {
        return place == null ? output : place;
    }

    /** The parser's warnings and then these, once the whole request is bound. */
    List<String> warnings(List<String> fromParser) {
        for (IgnoredFrame call : ignored) {
            if (!(call.mayShare && obeyed.contains(call.frame))) {
                add(call.function + " ignores its frame" + fixFor(call.function), call.place);
            }
        }
        List<String> all = new ArrayList<>(fromParser);
        found.forEach((warning, place) -> all.add(place + ": " + warning));
        Stream<String> rest = all.size() > MOST_LISTED
                ? Stream.of("there are more warnings: " + all.size() + " in all")
                : Stream.empty();
        return Stream.concat(all.stream().limit(MOST_LISTED).map(Excerpt::of), rest)
                .toList();
    }

    private static String fixFor(String function) {
        return switch (function) {
            case "lag", "lead" -> "; remove the frame, or pick from it with first_value, last_value or nth_value";
            case "fill_forward", "fill_backward" ->
                "; remove the frame and give a limit in rows, or pick from it with last_value or first_value and IGNORE NULLS";
            default ->
                RANKS_AND_SHIFTS.contains(function)
                        ? " and sees the whole partition; remove the frame"
                        : " and always reads the current row; remove the frame, and to leave that row out take the lag of the result";
        };
    }
}
