package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** One transform, which is translated when the types of its input are known. */
interface Transform extends Step.Deferred {
    /** How much it counts towards the limit on outputs. */
    default int outputs() {
        return 1;
    }

    private static List<Step> adding(Item.Named... columns) {
        return List.of(Step.Select.adding(List.of(columns)));
    }

    record Filter(Expression condition, String place) implements Transform {
        @Override
        public List<Step> resolve(Step.Scope input) {
            return List.of(new Step.Where(Translation.of(condition, Operand::truth, input, place), List.of()));
        }
    }

    record Formula(Expression value, String as, String place) implements Transform {
        @Override
        public List<Step> resolve(Step.Scope input) {
            return adding(new Item.Named(Translation.of(value, Operand::node, input, place), as, true));
        }
    }

    /** An entry of a data source's {@code format.parse}. The table's own types stand, so it reads only text. */
    record Parse(Formula reading) implements Transform {
        @Override
        public List<Step> resolve(Step.Scope input) {
            boolean isText = input.names().contains(reading.as())
                    && Family.of(input.typeOf(new Node.ColumnRef(reading.as(), true))) == Family.TEXT;
            return isText ? reading.resolve(input) : List.of();
        }
    }

    record Collect(List<SortField> sort) implements Transform {
        @Override
        public List<Step> resolve(Step.Scope input) {
            List<SortSpec> keys = sort.stream().map(key -> key.resolve(input)).toList();
            return List.of(new Step.Select(List.of(Item.Star.ALL), null, keys, 0, Step.Select.NO_LIMIT));
        }
    }

    /** One row for each group, in the order of their first rows. No rows make no group, even without keys. */
    record Aggregate(List<FieldPath> groupBy, List<Op> ops, String place) implements Transform {
        @Override
        public int outputs() {
            return groupBy.size() + ops.size();
        }

        @Override
        public List<Step> resolve(Step.Scope input) {
            List<Node> keys = new ArrayList<>();
            List<Item> items = new ArrayList<>();
            for (FieldPath field : groupBy) {
                Node key = field.resolve(input).node();
                keys.add(key);
                items.add(new Item.Named(key, field.label(), true));
            }
            Aggregates aggregates = new Aggregates(Node.Aggregated::new, input);
            ops.forEach(op -> items.add(new Item.Named(op.name().locate(aggregates.translate(op)), op.as(), true)));
            Node hasRows = keys.isEmpty() ? apply(">", new Node.Aggregated(CallSpec.of("count")), literal(0L)) : null;
            Step.GroupBy groups = new Step.GroupBy(keys, false, hasRows, place);
            return List.of(new Step.Select(items, groups, null, List.of(), null, 0, Step.Select.NO_LIMIT));
        }
    }

    /** Its names are that of each unit's start, and perhaps that of its end. */
    record Truncate(FieldPath field, TimeUnit unit, List<String> as) implements Transform {
        @Override
        public List<Step> resolve(Step.Scope input) {
            String zone = input.typeOf(field.resolve(input).node()).getType() instanceof ArrowType.Timestamp stamp
                    ? Objects.requireNonNullElse(stamp.getTimezone(), "")
                    : "";
            return adding(IntStream.range(0, as.size())
                    .mapToObj(later -> new Item.Named(
                            Translation.of(
                                    field.expression(),
                                    time -> start(time, later, zone),
                                    input,
                                    field.written().place()),
                            as.get(later),
                            true))
                    .toArray(Item.Named[]::new));
        }

        private Node start(Operand time, int later, String zone) {
            Node clock = time.unlessNull(Operand.ofTime(unit.start(time, later)).node());
            return zone.isEmpty() ? clock : apply("timezone", literal(unit.isUtc() ? "UTC" : zone), clock);
        }
    }
}
