package dev.mullion.engine.plan;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.function.WindowKeys;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.plan.Columns.Entry;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Collects the keys and aggregates of one select, for its {@link Stage.Grouped}. An aggregate is bound as a call on the
 * whole partitions of the keys, and all that comes after the stage sees only the slots of both.
 */
final class Aggregation {
    private final Slots slots;
    private final Decoding decoding;
    private final Columns columns;

    /** These bind and schedule what is computed of the rows, before they are grouped. */
    private final ExprBinder binder;

    private final Scheduler scheduler;

    private final List<BoundExpr> partition = new ArrayList<>();
    private final Map<Integer, BoundExpr> keyOfSlot = new HashMap<>();
    private final Map<WindowOrder, List<Assignment>> calls = new LinkedHashMap<>();
    private final Map<BoundExpr, BoundExpr> aggregates = new HashMap<>();
    private final Map<BoundExpr, BoundExpr> onGroups = new HashMap<>();
    private final Map<Integer, String> ungrouped = new HashMap<>();
    private String output = "";

    Aggregation(Slots slots, Decoding decoding, Columns columns, ExprBinder binder, Scheduler scheduler) {
        this.slots = slots;
        this.decoding = decoding;
        this.columns = columns;
        this.binder = binder;
        this.scheduler = scheduler;
        columns.entries().forEach(column -> ungrouped.putIfAbsent(column.slot(), column.name()));
    }

    /** All keys come before the first aggregate. */
    void addKey(Item.Named item) {
        BoundExpr stored = binder.bind(item.value());
        BoundExpr key = decoding.key(stored);
        if (scheduler.hasCall(stored)) {
            throw ExprBinder.refusal(
                    item.value(), "GROUP BY runs before window functions; compute this key in a subquery");
        }
        if (key.kind() == Kind.OPAQUE) {
            throw ExprBinder.refusal(item.value(), "a value of type " + key.type() + " cannot be a key of GROUP BY");
        }
        slots.noteKey(key);
        partition.add(key);
        int slot = scheduler.slotOf(stored, item.name());
        scheduler.slotOf(key, item.name());
        if (!Constants.isConstant(stored)) {
            keyOfSlot.put(slot, stored);
            onGroups.put(stored, slots.expr(slot));
        }
    }

    /** The columns that stand in a key. A name of any other means an item first, since it could only be an error. */
    Columns keyColumns() {
        Set<Integer> read = Stage.slotsIn(keyOfSlot.entrySet().stream()
                .map(key -> new Assignment(key.getKey(), key.getValue()))
                .toList());
        Columns found = new Columns();
        for (Entry column : columns.entries()) {
            if (read.contains(column.slot())) {
                found.add(column);
            }
        }
        return found;
    }

    /** Whether the keys are all among these slots. */
    boolean isIdentifiedBy(Set<Integer> given) {
        return given.containsAll(keyOfSlot.keySet());
    }

    /** A slot's values. Those of a key are its expression, so that a longer key is recognised through an alias. */
    BoundExpr valueOf(int slot) {
        return keyOfSlot.getOrDefault(slot, slots.expr(slot));
    }

    /** Names the output that the next aggregates are for. */
    void enterOutput(String name) {
        output = name;
    }

    BoundExpr aggregate(CallSpec call) {
        List<Node> operands = Stream.of(
                        call.arguments().stream(),
                        call.order().stream().map(SortSpec::key),
                        Stream.ofNullable(call.filter()))
                .flatMap(nodes -> nodes)
                .toList();
        for (Node operand : operands) {
            if (scheduler.hasCall(binder.bind(operand))) {
                throw ExprBinder.refusal(
                        operand, "an aggregate runs before window functions; compute this value in a subquery");
            }
        }
        return withSlotsForCalls(binder.total(call, List.copyOf(partition)), call.function());
    }

    /** What a function does around its kernels is left for the groups, which are fewer than the rows. */
    private BoundExpr withSlotsForCalls(BoundExpr expr, String function) {
        BoundExpr result = aggregates.get(expr);
        if (result != null) {
            return result;
        }
        Operation operation = expr.operation();
        if (operation instanceof Operation.Input || operation instanceof WindowOperation.View) {
            throw ExprBinder.needsWindow(function);
        } else if (operation instanceof WindowOperation) {
            Stage.Windowed stage = scheduler.alone(expr, output);
            if (!stage.requirements().stream().allMatch(need -> need.frame().isWholePartition())) {
                throw ExprBinder.needsWindow(function);
            }
            calls.computeIfAbsent(stage.window(), window -> new ArrayList<>()).addAll(stage.assignments());
            result = slots.expr(stage.writes().get(0));
        } else {
            result = expr.withOperands(expr.operands().stream()
                    .map(operand -> withSlotsForCalls(operand, function))
                    .toList());
        }
        aggregates.put(expr, result);
        return result;
    }

    /** An expression with each key in it replaced by its slot. It may read no column besides. */
    BoundExpr onGroups(BoundExpr expr) {
        BoundExpr result = onGroups.get(expr);
        if (result == null) {
            if (expr.operation() instanceof Operation.Input input && ungrouped.containsKey(input.slot())) {
                throw new RequestException("the column \"" + ungrouped.get(input.slot())
                        + "\" is neither a key nor inside an aggregate; add it to GROUP BY, take its any_value,"
                        + " or keep all rows and give the aggregates a window with OVER (...)");
            }
            result = expr.withOperands(
                    expr.operands().stream().map(this::onGroups).toList());
            onGroups.put(expr, result);
        }
        return result;
    }

    /** Adds the stage to the scheduler of the rows, and returns that. */
    Scheduler finish() {
        List<Stage.Windowed> windows = new ArrayList<>();
        calls.forEach((window, assignments) -> windows.add(new Stage.Windowed(window, assignments)));
        scheduler.select(new Stage.Grouped(
                scheduler
                        .arrange(new WindowKeys(partition, List.of()), "GROUP BY")
                        .partition(),
                windows));
        return scheduler;
    }
}
