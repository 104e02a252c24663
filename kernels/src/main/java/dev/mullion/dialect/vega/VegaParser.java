package dev.mullion.dialect.vega;

import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Query;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads window transforms in the shapes of Vega and of Vega-Lite. Unknown keys are ignored, as they are there. */
public final class VegaParser {
    private static final List<String> SHARED_KEYS = List.of("groupby", "sort", "frame", "ignorePeers", "as");

    private VegaParser() {}

    public static Query parse(String text) {
        Json request = Json.parse(text);
        if (request.isAbsent()) {
            throw request.unexpected("a window transform, or an array of them,");
        }
        List<Transform> transforms =
                request.oneOrMany().stream().map(VegaParser::transform).toList();
        Limits.checkOutputs(transforms.stream()
                .mapToInt(transform -> transform.ops().size())
                .sum());
        return new Query(List.copyOf(transforms));
    }

    private static Transform transform(Json transform) {
        String type = typeOf(transform);
        if (!type.equalsIgnoreCase("window")) {
            throw transform.refusal("the transform \"" + type + "\" is not supported; only \"window\" is");
        }
        List<Transform.Key> sort = transform.get("sort").oneOrMany().stream()
                .flatMap(VegaParser::sortKeys)
                .toList();
        boolean widens = !sort.isEmpty() && !transform.get("ignorePeers").flag();
        return new Transform(
                transform.get("groupby").oneOrMany().stream()
                        .map(FieldPath::read)
                        .toList(),
                sort,
                frame(transform.get("frame"), widens),
                transform.has("window") ? liteOps(transform.get("window")) : ops(transform));
    }

    /** Vega names a transform by its {@code type}, and Vega-Lite by a key of its own. */
    private static String typeOf(Json transform) {
        if (transform.has("type")) {
            return transform.get("type").name().text();
        }
        if (transform.has("window") || transform.has("ops")) {
            return "window";
        }
        return transform.keys().stream()
                .filter(key -> !SHARED_KEYS.contains(key))
                .findFirst()
                .orElseThrow(() ->
                        transform.refusal("a transform needs \"type\": \"window\", or Vega-Lite's \"window\" array"));
    }

    private static Stream<Transform.Key> sortKeys(Json sort) {
        List<Json> fields = sort.get("field").oneOrMany();
        List<Json> orders = sort.get("order").oneOrMany();
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new Transform.Key(
                        FieldPath.read(fields.get(i)),
                        i < orders.size() && orders.get(i).text().equals("descending")));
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

    private static List<Op> ops(Json transform) {
        return IntStream.range(0, transform.get("ops").elements().size())
                .mapToObj(i -> Op.read(
                        transform.get("ops").at(i),
                        transform.get("fields").at(i),
                        transform.get("params").at(i),
                        transform.get("aggregate_params").at(i),
                        transform.get("as").at(i)))
                .toList();
    }

    /** Vega-Lite cannot give the exponential operations a rate. */
    private static List<Op> liteOps(Json window) {
        return window.elements().stream()
                .map(op -> Op.read(op.get("op"), op.get("field"), op.get("param"), op.absent(), op.get("as")))
                .toList();
    }
}
