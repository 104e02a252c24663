package dev.mullion.dialect.vega;

import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.json.Json;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One output of a transform.
 *
 * @param name the operation's, with its place
 * @param parameter an offset, a position, a number of tiles or a rate, as the operation needs; NaN if it has none
 */
record Op(Name name, @Nullable FieldPath field, double parameter, String as) implements Serializable {
    private static final List<String> RANKS =
            List.of("row_number", "rank", "dense_rank", "percent_rank", "cume_dist", "ntile");
    private static final List<String> PICKS =
            List.of("lag", "lead", "first_value", "last_value", "nth_value", "prev_value", "next_value");
    private static final List<String> AGGREGATES = List.of(
            "count",
            "valid",
            "missing",
            "distinct",
            "sum",
            "product",
            "mean",
            "average",
            "variance",
            "variancep",
            "stdev",
            "stdevp",
            "stderr",
            "median",
            "q1",
            "q3",
            "ci0",
            "ci1",
            "min",
            "max",
            "argmin",
            "argmax",
            "values",
            "exponential",
            "exponentialb");
    private static final List<String> NAMES =
            Stream.of(RANKS, PICKS, AGGREGATES).flatMap(List::stream).toList();

    static Op read(boolean inWindow, Json op, Json field, Json param, Json rate, Json as) {
        String name = inWindow ? op.choice("window operation", NAMES) : op.choice("aggregate operation", AGGREGATES);
        FieldPath path = field.isAbsent() || "".equals(field.node().textValue()) ? null : FieldPath.read(field);
        if (path == null && !RANKS.contains(name) && !name.equals("count")) {
            throw field.refusal(name + " needs a field");
        }
        double parameter = switch (name) {
            case "lag", "lead" -> param.isAbsent() ? 1 : Math.max(1, param.integerFrom(0));
            case "ntile" -> positive(name, param).number();
            case "nth_value" -> positive(name, param).integer();
            case "exponential", "exponentialb" -> rate.isAbsent() ? Double.NaN : rate.number();
            default -> Double.NaN;
        };
        String defaultName = path == null ? name : name + "_" + path.label();
        return new Op(op.name(), path, parameter, as.text().isEmpty() ? defaultName : as.text());
    }

    static Op count(Json transform, Json as) {
        return new Op(
                new Name("count", transform.path()), null, Double.NaN, as.text().isEmpty() ? "count" : as.text());
    }

    private static Json positive(String op, Json param) {
        if (param.isAbsent() || !(param.number() > 0)) {
            throw param.refusal(op + " needs a param greater than zero");
        }
        return param;
    }

    boolean isRank() {
        return RANKS.contains(name.text());
    }

    boolean isAggregate() {
        return AGGREGATES.contains(name.text());
    }
}
