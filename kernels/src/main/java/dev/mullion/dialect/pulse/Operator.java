package dev.mullion.dialect.pulse;

import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Node;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Pulse's window operators, and the functions that compute them. */
enum Operator {
    WIN_ROW_NUMBER("row_number"),
    WIN_RANK("rank"),
    WIN_DENSE_RANK("dense_rank"),
    WIN_LAG("lag"),
    WIN_LEAD("lead"),
    WIN_DELTA("delta"),
    WIN_PCT_CHANGE("pct_change"),
    WIN_RUNNING_SUM("sum"),
    WIN_RUNNING_AVG("avg"),
    WIN_MOVING_AVG("avg"),
    WIN_EWMA("ewm_mean"),
    WIN_SHARE("sum"),
    WIN_LIFT("sum"),
    WIN_DISTRIBUTED_LAG("distributed_lag");

    private static final List<String> NAMES =
            Stream.of(values()).map(Operator::name).toList();

    private final String function;

    Operator(String function) {
        this.function = function;
    }

    static Operator read(Json type) {
        return valueOf(type.coded(Codes.CONFIG).choice("window type", NAMES));
    }

    boolean isRanking() {
        return this == WIN_ROW_NUMBER || this == WIN_RANK || this == WIN_DENSE_RANK;
    }

    boolean needsFrame() {
        return this == WIN_RUNNING_SUM || this == WIN_RUNNING_AVG || this == WIN_MOVING_AVG || this == WIN_EWMA;
    }

    boolean isShare() {
        return this == WIN_SHARE || this == WIN_LIFT;
    }

    /** Whether it comes from the releases that give nearly every fault of a window one code, and ignore no frame. */
    boolean isStrict() {
        return isShare() || this == WIN_DISTRIBUTED_LAG;
    }

    /** Finds the values in {@code params}, which may be absent itself. */
    Function<String, Json> reader(Json params) {
        String code = isStrict() ? Codes.INVALID : Codes.CONFIG;
        return key -> params.isAbsent()
                ? new Json(params.node(), params.path() + "." + key, code)
                : params.coded(code).get(key);
    }

    /** The function's arguments after the value. Keys that the operator does not know are ignored, as in Pulse. */
    List<Node> parameters(Function<String, Json> param, Consumer<String> warnings) {
        return switch (this) {
            case WIN_LAG, WIN_LEAD -> List.of(rows(param.apply("offset"), 0), outside(param.apply("default")));
            case WIN_DELTA, WIN_PCT_CHANGE -> List.of(rows(param.apply("periods"), 1));
            case WIN_EWMA ->
                List.of(alpha(param.apply("alpha"), param.apply("decay").coded(Codes.INVALID), warnings));
            case WIN_DISTRIBUTED_LAG -> LagWeights.read(param);
            default -> List.of();
        };
    }

    private static Node rows(Json count, int least) {
        long rows = count.isAbsent() ? 1 : count.integer();
        if (rows < least) {
            throw count.coded(Codes.INVALID).unexpected("a whole number of at least " + least);
        }
        return Nodes.literal(rows);
    }

    private static Node outside(Json value) {
        if (!value.isAbsent() && !value.node().isNumber()) {
            throw value.unexpected("a number, since the result is a float64 column,");
        }
        return value.isAbsent() ? Nodes.NULL : Nodes.literal(value.number());
    }

    private static Node alpha(Json alpha, Json decay, Consumer<String> warnings) {
        if (!decay.isAbsent() && alpha.isAbsent()) {
            // In decimal, so that a decay of 0.7 is exactly an alpha of 0.3.
            return Nodes.literal(BigDecimal.ONE
                    .subtract(BigDecimal.valueOf(LagWeights.decay(decay)))
                    .doubleValue());
        }
        if (!decay.isAbsent()) {
            warnings.accept(decay.refusal("decay is ignored beside alpha; give only one of them")
                    .getMessage());
        }
        if (!alpha.node().isNumber() || !(alpha.number() > 0 && alpha.number() <= 1)) {
            throw alpha.unexpected("an alpha above 0 and at most 1, or else a decay,");
        }
        return Nodes.literal(alpha.number());
    }

    CallSpec rank() {
        return CallSpec.of(function);
    }

    /** Sums and differences get the value in its own type, in which they are exact. */
    CallSpec call(Node value, List<Node> parameters) {
        if (this == WIN_DISTRIBUTED_LAG) {
            return CallSpec.of(function, value, new Node.Apply("list_value", parameters))
                    .asFloat64();
        }
        boolean convertsFirst = this == WIN_LAG || this == WIN_LEAD || this == WIN_EWMA;
        Node first = convertsFirst ? Nodes.apply("as_float64", value) : value;
        return CallSpec.of(
                        function,
                        Stream.concat(Stream.of(first), parameters.stream()).toArray(Node[]::new))
                .asFloat64();
    }
}
