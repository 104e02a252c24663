package dev.mullion.dialect.ggaction;

import dev.mullion.dialect.common.Catalog;
import dev.mullion.dialect.common.Family;
import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.WindowSpec;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One of a call's {@code operations}. */
sealed interface WindowOp extends Serializable {
    List<String> NAMES =
            List.of("rowNumber", "rank", "denseRank", "cumulativeSum", "lag", "lead", "movingSum", "movingMean");

    Name as();

    /**
     * The operation's column, which is added to the catalog.
     *
     * @param onMoments whether the window's sort key is a date or a timestamp
     */
    Node translate(WindowSpec window, boolean onMoments, Catalog columns);

    static WindowOp read(Json operation, boolean isSorted) {
        String op = operation.get("op").coded(Errors.PLAIN).choice("op", NAMES);
        return switch (op) {
            case "rowNumber", "rank", "denseRank" -> Rank.read(op, operation, isSorted);
            case "lag", "lead" -> Shift.read(op, operation);
            default -> Total.read(op, operation);
        };
    }

    private static long positive(Json count) {
        if (count.isAbsent()) {
            return 1;
        }
        if (count.coded(Errors.RANGE).number() >= 0x1p53) {
            throw count.coded(Errors.RANGE).unexpected("a whole number below 2^53");
        }
        return count.coded(Errors.RANGE).integerFrom(1);
    }

    /** {@code rowNumber}, {@code rank} and {@code denseRank}. */
    record Rank(Name as, String function) implements WindowOp {
        static Rank read(String op, Json operation, boolean isSorted) {
            Errors.allowOnly(operation, "op", "as");
            if (!isSorted && !op.equals("rowNumber")) {
                throw operation.coded(Errors.PLAIN).refusal(op + " needs a sortBy");
            }
            return new Rank(
                    operation.get("as").name(), op.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT));
        }

        @Override
        public Node translate(WindowSpec window, boolean onMoments, Catalog columns) {
            columns.add(as, Family.FLOAT, Errors.PLAIN);
            return CallSpec.of(function).asFloat64().over(window);
        }
    }

    /** {@code lag} and {@code lead}. */
    record Shift(Name as, String function, Name field, long offset, Node outside) implements WindowOp {
        static Shift read(String op, Json operation) {
            Errors.allowOnly(operation, "op", "field", "as", "offset", "default");
            return new Shift(
                    operation.get("as").name(),
                    op,
                    operation.get("field").name(),
                    positive(operation.get("offset")),
                    operation.get("default").literal());
        }

        @Override
        public Node translate(WindowSpec window, boolean onMoments, Catalog columns) {
            Family family = columns.familyOf(field, Errors.PLAIN);
            // A default may widen any number to a float.
            columns.add(as, family.isNumber() ? Family.FLOAT : family, Errors.PLAIN);
            return CallSpec.of(function, field.column(), Nodes.literal(offset), outside)
                    .over(window);
        }
    }

    /** {@code movingSum}, {@code movingMean}, and without a span {@code cumulativeSum}. */
    record Total(Name as, String op, Name field, @Nullable Span span, long minPeriods, boolean skipsNulls)
            implements WindowOp {
        static Total read(String op, Json operation) {
            if (op.equals("cumulativeSum")) {
                Errors.allowOnly(operation, "op", "field", "as");
            } else {
                Errors.allowOnly(operation, "op", "field", "as", "frame", "minPeriods", "missing");
            }
            Json missing = operation.get("missing").coded(Errors.PLAIN);
            return new Total(
                    operation.get("as").name(),
                    op,
                    operation.get("field").name(),
                    op.equals("cumulativeSum") ? null : Span.read(operation.get("frame")),
                    positive(operation.get("minPeriods")),
                    !missing.isAbsent()
                            && missing.choice("missing policy", List.of("error", "skip"))
                                    .equals("skip"));
        }

        @Override
        public Node translate(WindowSpec window, boolean onMoments, Catalog columns) {
            Family family = columns.familyOf(field, Errors.PLAIN);
            String rule = op + " needs finite numbers in " + field;
            if (!family.isNumber()) {
                throw field.refusal(rule + ", which is " + family, Errors.TYPE);
            }
            columns.add(as, Family.FLOAT, Errors.PLAIN);
            Node value = Errors.finite(field.column(), rule, Errors.TYPE);
            if (!skipsNulls) {
                String advice = span == null ? rule : "unless missing is \"skip\", " + rule;
                value = Nodes.apply("require_not_null", value, Nodes.literal(advice), Nodes.literal(Errors.TYPE));
            }
            String function = op.equals("movingMean") ? "avg" : "sum";
            FrameSpec frame =
                    span == null ? FrameSpec.of(FrameSpec.Unit.ROWS, Long.MIN_VALUE, 0) : span.frame(onMoments);
            Node total = CallSpec.of(function, value)
                    .minCount(minPeriods > 1 ? minPeriods : 0)
                    .asFloat64()
                    .over(window, frame);
            return op.equals("movingMean")
                    ? total
                    : Errors.finite(total, "the " + op + " of " + field + " must fit a float64", Errors.RANGE);
        }
    }
}
