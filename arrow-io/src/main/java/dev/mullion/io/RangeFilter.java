package dev.mullion.io;

import dev.mullion.WindowPlan;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.plan.PlanAccess;
import dev.mullion.model.MullionException;
import dev.mullion.model.Output;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the least and greatest values in ranges of rows which ranges a plan's first {@code WHERE} drops whole. The
 * engine itself compares the bounds with the constants, so types, zones and NaN mean what they do for the rows.
 */
final class RangeFilter {
    /** These bound the work for a request of any size. What lies beyond them drops nothing. */
    private static final int MOST_NODES = 2000;

    private static final int DEEPEST_CONSTANT = 4;
    private static final Map<String, String> MIRRORED = Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=");

    private final List<Field> table;
    private final Set<String> columns = new HashSet<>();
    private final Test test;
    private int nodes;

    /** What must hold of a range that keeps a row. */
    private sealed interface Test {}

    private record All(List<Test> tests) implements Test {}

    private record Any(List<Test> tests) implements Test {}

    /** @param operator with the column on its left: {@code <} and {@code <=} test the least value, the others the greatest */
    private record Comparison(String column, String operator, Node constant) implements Test {}

    /** @param table the schema that the plan will be applied to */
    RangeFilter(@Nullable WindowPlan plan, Schema table) {
        this.table = table.getFields();
        test = new All((plan == null ? List.<Step>of() : PlanAccess.query(plan).steps())
                .stream()
                        .takeWhile(Step.Where.class::isInstance)
                        .map(step -> testOf(((Step.Where) step).condition()))
                        .toList());
    }

    /** The names of the columns whose bounds matter. */
    Set<String> columns() {
        return columns;
    }

    private Test testOf(Node condition) {
        if (++nodes > MOST_NODES || !(Node.unlocated(condition) instanceof Node.Apply apply)) {
            return new All(List.of());
        }
        List<Node> operands = apply.operands();
        return switch (apply.function()) {
            case "and" -> new All(operands.stream().map(this::testOf).toList());
            case "or" -> new Any(operands.stream().map(this::testOf).toList());
            case "in" -> inList(operands.get(0), operands.subList(1, operands.size()));
            case "<", "<=", ">", ">=", "=" ->
                comparison(operands.get(0), apply.function(), operands.get(1))
                        .or(() -> comparison(
                                operands.get(1), MIRRORED.getOrDefault(apply.function(), ""), operands.get(0)))
                        .orElse(new All(List.of()));
            default -> new All(List.of());
        };
    }

    /** A list is compared in one type for all, which for choices of different kinds is not that of each pair. */
    private Test inList(Node value, List<Node> choices) {
        long kinds = choices.stream()
                .map(choice -> Node.unlocated(choice) instanceof Node.Literal literal && literal.value() != null
                        ? literal.value().getClass()
                        : choice)
                .distinct()
                .count();
        return kinds > 1
                ? new All(List.of())
                : new Any(choices.stream()
                        .map(choice -> testOf(Node.Apply.of("=", value, choice)))
                        .toList());
    }

    private Optional<Test> comparison(Node left, String operator, Node right) {
        return isConstant(right, 0) && Node.unlocated(left) instanceof Node.ColumnRef reference
                ? resolve(reference).map(column -> {
                    columns.add(column);
                    return operator.equals("=")
                            ? new All(List.of(new Comparison(column, "<=", right), new Comparison(column, ">=", right)))
                            : new Comparison(column, operator, right);
                })
                : Optional.empty();
    }

    private static boolean isConstant(Node node, int depth) {
        Node bare = Node.unlocated(node);
        return bare instanceof Node.Literal
                || (depth < DEEPEST_CONSTANT
                        && ((bare instanceof Node.Cast cast && isConstant(cast.operand(), depth + 1))
                                || (bare instanceof Node.Apply apply
                                        && Set.of("negate", "+", "-", "*").contains(apply.function())
                                        && apply.operands().stream()
                                                .allMatch(operand -> isConstant(operand, depth + 1)))));
    }

    /** The one column that a name can mean, unless it is an ordered dictionary, which compares by its levels. */
    private Optional<String> resolve(Node.ColumnRef reference) {
        List<Field> named = table.stream()
                .filter(field -> reference.name().equalsIgnoreCase(field.getName()))
                .toList();
        return named.stream()
                .filter(field -> named.size() == 1
                        && (!reference.exact() || field.getName().equals(reference.name()))
                        && (field.getDictionary() == null
                                || !field.getDictionary().isOrdered()))
                .map(Field::getName)
                .findFirst();
    }

    /**
     * The ranges that may keep a row.
     *
     * @param bounds the least and then the greatest values of each range, null where they are not known
     */
    IntPredicate candidates(VectorSchemaRoot bounds, BufferAllocator allocator) {
        boolean[] kept = evaluate(test, bounds, allocator);
        return range -> kept[range];
    }

    private boolean[] evaluate(Test test, VectorSchemaRoot bounds, BufferAllocator allocator) {
        boolean[] kept = new boolean[bounds.getRowCount() / 2];
        Arrays.fill(kept, !(test instanceof Any));
        if (test instanceof Comparison comparison) {
            drop(comparison, bounds, kept, allocator);
            return kept;
        }
        for (Test part : test instanceof All all ? all.tests : ((Any) test).tests) {
            boolean[] keptByPart = evaluate(part, bounds, allocator);
            for (int range = 0; range < kept.length; range++) {
                kept[range] = test instanceof All ? kept[range] && keptByPart[range] : kept[range] || keptByPart[range];
            }
        }
        return kept;
    }

    /** A constant may be rounded to a column's type, which in one of many files may be coarser than in the table. */
    private boolean comparesAsInTable(Field own) {
        return table.stream()
                .filter(field -> own.getName().equals(field.getName()))
                .map(Field::getType)
                .allMatch(type -> type.equals(own.getType())
                        || type instanceof ArrowType.Int
                        || Layout.of(type).isBytes());
    }

    private void drop(Comparison test, VectorSchemaRoot bounds, boolean[] kept, BufferAllocator allocator) {
        FieldVector column = bounds.getVector(test.column);
        if (column == null || !comparesAsInTable(column.getField())) {
            return;
        }
        Output holds = new Item.Named(
                Node.Apply.of(test.operator, new Node.ColumnRef(test.column, true), test.constant), test.column, true);
        try (VectorSchemaRoot result = WindowPlan.of(holds).apply(VectorSchemaRoot.of(column), allocator)) {
            BitVector outcomes = (BitVector) result.getVector(0);
            int side = test.operator.startsWith("<") ? 0 : 1;
            for (int range = 0; range < kept.length; range++) {
                kept[range] = outcomes.isNull(2 * range + side) || outcomes.get(2 * range + side) == 1;
            }
        } catch (MullionException unproven) {
            // The run will say what is wrong, if it is so for the rows too.
        }
    }
}
