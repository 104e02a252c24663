package dev.mullion;

import dev.mullion.dialect.ggaction.GgactionRequest;
import dev.mullion.dialect.pulse.PulseRequest;
import dev.mullion.dialect.sql.SqlParser;
import dev.mullion.dialect.tamr.TamrParser;
import dev.mullion.dialect.vega.VegaParser;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Outline;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.Step;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A request as its user gave it, which is what a plan is compared by, shown as and serialized as. */
sealed interface Request extends Serializable {
    Query toQuery();

    /** The words by which a checkpoint knows the request. Later releases must give the same, on any JVM. */
    String identity();

    private static String digestOf(List<Item.Named> values) {
        return values.stream().map(Item.Named::name).collect(Collectors.joining(", ")) + " with the digest "
                + Outline.digest(values);
    }

    /** The languages of text. */
    enum Dialect {
        SQL,
        PULSE,
        GGACTION,
        TAMR,
        VEGA
    }

    /** A request in one of the dialects. */
    record Text(Dialect dialect, String text, Map<String, Node> parameters) implements Request {
        Text(Dialect dialect, String text) {
            this(dialect, text, Map.of());
        }

        @Override
        public Query toQuery() {
            return switch (dialect) {
                case SQL -> SqlParser.parse(text, parameters);
                case PULSE -> PulseRequest.parse(text);
                case GGACTION -> GgactionRequest.parse(text);
                case TAMR -> TamrParser.parse(text);
                case VEGA -> VegaParser.parse(text);
            };
        }

        @Override
        public String identity() {
            List<Item.Named> values = parameters.entrySet().stream()
                    .map(each -> new Item.Named(each.getValue(), "$" + each.getKey(), false))
                    .toList();
            return dialect.name().toLowerCase(Locale.ROOT) + ": "
                    + text.replace("\r\n", "\n").strip() + (values.isEmpty() ? "" : "; " + digestOf(values));
        }

        @Override
        public String toString() {
            return dialect.name().toLowerCase(Locale.ROOT) + ": " + text
                    + parameters.entrySet().stream()
                            .map(each -> "; "
                                    + Outline.text(
                                            List.of(new Item.Named(each.getValue(), "$" + each.getKey(), false))))
                            .collect(Collectors.joining());
        }
    }

    /**
     * Outputs of the typed API.
     *
     * @param keys how many of the first outputs are the keys of groups
     */
    record Typed(List<Item.Named> outputs, int keys) implements Request {
        static final int UNGROUPED = -1;

        @Override
        public Query toQuery() {
            if (keys == UNGROUPED) {
                return new Query(List.of(Step.Select.adding(outputs)));
            }
            List<Node> positions = LongStream.rangeClosed(1, keys)
                    .<Node>mapToObj(Node.Ordinal::new)
                    .toList();
            Step.GroupBy groupBy = new Step.GroupBy(positions, false, null, "groupBy");
            return new Query(List.of(
                    new Step.Select(List.copyOf(outputs), groupBy, null, List.of(), null, 0, Step.Select.NO_LIMIT)));
        }

        @Override
        public String identity() {
            return "typed" + (keys == UNGROUPED ? "" : ", with " + keys + " keys") + ": " + digestOf(outputs);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Typed that
                    && keys == that.keys
                    && Outline.fingerprint(outputs).equals(Outline.fingerprint(that.outputs));
        }

        @Override
        public int hashCode() {
            return Outline.fingerprint(outputs).hashCode();
        }

        @Override
        public String toString() {
            return Outline.text(outputs)
                    + (keys == UNGROUPED ? "" : " GROUP BY (" + Outline.text(outputs.subList(0, keys)) + ")");
        }

        private Object writeReplace() {
            return new Flattened(Outline.operandsFirst(outputs), outputs, keys);
        }
    }

    /** Serialization recurses only into what it has not met, so with the operands first a long sum is not deep. */
    record Flattened(List<Node> nodes, List<Item.Named> outputs, int keys) implements Serializable {
        private Object readResolve() {
            return new Typed(outputs, keys);
        }
    }
}
