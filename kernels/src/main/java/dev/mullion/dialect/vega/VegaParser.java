package dev.mullion.dialect.vega;

import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Query;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads transforms in the shapes of Vega and of Vega-Lite. Unknown keys are ignored, as they are there. */
public final class VegaParser {
    private static final List<String> SHARED_KEYS = List.of("groupby", "sort", "frame", "ignorePeers", "as", "field");
    private static final List<String> LITE_TYPES =
            List.of("window", "calculate", "filter", "bin", "timeUnit", "aggregate", "joinaggregate");
    private static final Pattern PARSE = Pattern.compile("(?:date|utc):(['\"]?)(.*)\\1");

    private final Json transform;
    private final Signals signals;

    private VegaParser(Json transform, Signals signals) {
        this.transform = transform;
        this.signals = signals;
    }

    public static Query parse(String text) {
        Chart chart = Chart.read(Json.parse(text));
        Signals signals = new Signals(chart.signals());
        List<Transform> transforms = Stream.concat(
                        parsing(chart.parse()),
                        chart.transforms().stream().map(transform -> new VegaParser(transform, signals).read()))
                .toList();
        Limits.checkOutputs(transforms.stream().mapToInt(Transform::outputs).sum());
        return new Query(List.copyOf(transforms), chart.warnings());
    }

    private static Stream<Transform> parsing(Json types) {
        return !types.node().isObject()
                ? Stream.empty()
                : types.keys().stream()
                        .filter(name -> !types.get(name).isAbsent())
                        .map(name -> new Transform.Parse(new Transform.Formula(
                                reading(new Expression.Column(name), types.get(name)),
                                name,
                                types.get(name).path())));
    }

    private static Expression reading(Expression field, Json type) {
        Matcher format = PARSE.matcher(type.text());
        if (format.matches()) {
            return Expression.call("timeParse", field, new Expression.Constant(format.group(2)));
        }
        return switch (type.choice("type", List.of("number", "integer", "boolean", "date", "string"))) {
            case "boolean" -> Expression.call("toBoolean", field);
            case "date" -> Expression.call("toDate", field);
            case "string" -> Expression.call("toString", field);
            default -> Expression.call("toNumber", field);
        };
    }

    private Transform read() {
        String type = type();
        boolean isLite = !transform.has("type");
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "window" -> window();
            case "joinaggregate" ->
                new WindowTransform(
                        groupBy(),
                        List.of(),
                        FrameSpec.of(FrameSpec.Unit.ROWS, Long.MIN_VALUE, Long.MAX_VALUE),
                        aggregates("joinaggregate"));
            case "aggregate" -> new Transform.Aggregate(groupBy(), aggregates("aggregate"), transform.path());
            case "filter" -> {
                Json condition = transform.get(isLite ? type : "expr");
                yield new Transform.Filter(
                        isLite ? new Predicates(signals).read(condition) : signals.parse(condition), condition.path());
            }
            case "formula", "calculate" -> {
                Json value = transform.get(isLite ? type : "expr");
                yield new Transform.Formula(
                        signals.parse(value), get("as").name().text(), value.path());
            }
            case "bin" -> isLite ? liteBin() : Bin.read(FieldPath.read(get("field")), this::get, 20, ends("bin"));
            case "collect" -> new Transform.Collect(SortField.read(get("sort")));
            case "timeunit" -> isLite ? liteTimeUnit() : timeUnit();
            default ->
                throw transform.refusal(
                        "the transform \"" + type
                                + "\" is not supported; window, joinaggregate, aggregate, filter, formula, calculate, collect, bin and timeunit are");
        };
    }

    /** Vega names a transform by its {@code type}, and Vega-Lite by a key of its own. */
    private String type() {
        if (transform.has("type")) {
            return transform.get("type").name().text();
        }
        if (transform.has("ops")) {
            return "window";
        }
        return Stream.concat(
                        LITE_TYPES.stream().filter(transform::has),
                        transform.keys().stream().filter(key -> !SHARED_KEYS.contains(key)))
                .findFirst()
                .orElseThrow(() ->
                        transform.refusal("a transform needs a \"type\", or a key of Vega-Lite's such as \"window\""));
    }

    private Json get(String parameter) {
        return signals.resolve(transform.get(parameter));
    }

    private List<FieldPath> groupBy() {
        return get("groupby").oneOrMany().stream().map(FieldPath::read).toList();
    }

    private Transform window() {
        List<SortField> sort = SortField.read(get("sort"));
        boolean widens = !sort.isEmpty() && !get("ignorePeers").flag();
        return new WindowTransform(
                groupBy(), sort, frame(get("frame"), widens), transform.has("window") ? liteOps("window") : ops(true));
    }

    private static FrameSpec frame(Json frame, boolean widens) {
        long start = frame.at(0).isAbsent() ? Long.MIN_VALUE : frame.at(0).integer();
        long end = frame.isAbsent()
                ? 0
                : frame.at(1).isAbsent() ? Long.MAX_VALUE : frame.at(1).integer();
        boolean isRange = (start == 0 || start == Long.MIN_VALUE) && (end == 0 || end == Long.MAX_VALUE);
        return FrameSpec.of(
                !widens ? FrameSpec.Unit.ROWS : isRange ? FrameSpec.Unit.RANGE : FrameSpec.Unit.ROWS_WITH_PEERS,
                start,
                end);
    }

    private List<Op> aggregates(String liteKey) {
        for (String option : List.of("key", "cross")) {
            if (!transform.get(option).isAbsent() && get(option).node().asBoolean(true)) {
                throw transform.get(option).refusal("the option \"" + option + "\" is not supported");
            }
        }
        return transform.has(liteKey)
                ? liteOps(liteKey)
                : transform.has("ops")
                        ? ops(false)
                        : List.of(Op.count(transform, get("as").at(0)));
    }

    private List<Op> ops(boolean inWindow) {
        List<Json> ops = get("ops").elements();
        if (ops.isEmpty()) {
            return List.of();
        }
        Json fields = get("fields");
        Json params = get("params");
        Json rates = get("aggregate_params");
        Json names = get("as");
        return IntStream.range(0, ops.size())
                .mapToObj(i -> Op.read(inWindow, ops.get(i), fields.at(i), params.at(i), rates.at(i), names.at(i)))
                .toList();
    }

    /** Vega-Lite cannot give the exponential operations a rate. */
    private List<Op> liteOps(String key) {
        return transform.get(key).elements().stream()
                .map(op -> Op.read(
                        key.equals("window"),
                        op.get("op"),
                        op.get("field"),
                        signals.resolve(op.get("param")),
                        op.absent(),
                        op.get("as")))
                .toList();
    }

    private Transform liteBin() {
        Json options = get("bin");
        boolean isPlain = !options.node().isObject();
        if (isPlain && !options.flag()) {
            throw options.unexpected("true or an object");
        }
        return Bin.read(
                FieldPath.read(get("field")), key -> isPlain ? options.absent() : options.get(key), 10, liteEnds());
    }

    private Transform liteTimeUnit() {
        return new Transform.Truncate(FieldPath.read(get("field")), TimeUnit.readLite(get("timeUnit")), liteEnds());
    }

    private List<String> liteEnds() {
        Json as = get("as");
        return as.node().isArray()
                ? List.of(as.at(0).name().text(), as.at(1).name().text())
                : List.of(as.name().text(), as.text() + "_end");
    }

    private Transform timeUnit() {
        List<String> parts = get("inferUnits").flag()
                ? List.of()
                : get("units").oneOrMany().stream()
                        .map(unit -> unit.choice("time unit", TimeUnit.PARTS))
                        .toList();
        TimeUnit unit = TimeUnit.of(parts, get("step"), get("timezone").text().equals("utc"), transform.get("units"));
        return new Transform.Truncate(FieldPath.read(get("field")), unit, ends("unit"));
    }

    /** The name of an interval's start, and that of its end if it is wanted. */
    private List<String> ends(String usual) {
        Json names = get("as");
        boolean hasEnd = get("interval").isAbsent() || get("interval").flag();
        return IntStream.range(0, hasEnd ? 2 : 1)
                .mapToObj(i -> names.isAbsent() ? usual + i : names.at(i).name().text())
                .toList();
    }
}
