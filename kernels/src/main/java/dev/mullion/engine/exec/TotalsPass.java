package dev.mullion.engine.exec;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.LaneSource;
import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.frame.Relay;
import dev.mullion.engine.function.FoldKernel;
import dev.mullion.engine.function.GroupingFold;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.order.KeyWord;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import dev.mullion.engine.scalar.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Runs a stage whose calls all aggregate whole, unsorted partitions, without moving a row: one pass adds each row to the
 * state of its partition, and a second reads the results back. It applies where the keys have a narrow range. Rows are
 * added in input order, as a {@link WindowPass} would, so the two give the same bits.
 */
final class TotalsPass {
    /** The states of this many partitions still fit the cache. */
    private static final int MOST_GROUPS = 1 << 16;

    private final Grouping grouping;
    private final Sheet sheet;
    private final Context context;
    private final Map<Term, long[]> states = new LinkedHashMap<>();

    private TotalsPass(Grouping grouping, Sheet sheet, Context context) {
        this.grouping = grouping;
        this.sheet = sheet;
        this.context = context;
    }

    /** Returns false, having filled no slot, if the stage needs a {@link WindowPass}. */
    static boolean tryRun(Stage.Windowed stage, Sheet sheet, Context context) {
        if (sheet.rows() <= context.sizes().tile()
                || !stage.window().order().isEmpty()
                || !stage.calls().stream().allMatch(call -> isTotal(call.kernel()))) {
            return false;
        }
        try (KeyEncoder encoder = new KeyEncoder(context)) {
            List<KeyWord> keys = Orderings.partitionWords(stage.window(), sheet, encoder);
            return Grouping.exact(keys, Math.min(MOST_GROUPS, sheet.rows()), sheet.rows(), context)
                    .map(grouping -> new TotalsPass(grouping, sheet, context).run(stage, encoder))
                    .orElse(false);
        }
    }

    private static boolean isTotal(Kernel kernel) {
        return kernel instanceof FoldKernel folding
                && folding.fold() instanceof GroupingFold
                && folding.frame().equals(FrameRule.PARTITION);
    }

    private static FoldKernel kernelOf(Term call) {
        return (FoldKernel) ((WindowOperation.Evaluate) call.operation()).kernel();
    }

    private boolean run(Stage.Windowed stage, KeyEncoder encoder) {
        List<Assignment> operands = new ArrayList<>();
        for (Assignment assignment : stage.assignments()) {
            for (Term call : new Stage.Windowed(stage.window(), List.of(assignment)).callTerms()) {
                if (states.putIfAbsent(
                                call,
                                new long
                                        [grouping.groups()
                                                * kernelOf(call).fold().width()])
                        == null) {
                    operands.add(
                            new Assignment(assignment.slot(), call.operands().get(0)));
                }
            }
        }
        addRows(operands, encoder);
        Map<Term, LaneSource> results = new HashMap<>();
        for (Map.Entry<Term, long[]> call : states.entrySet()) {
            Lane totals = Lane.withRoomFor(grouping.groups());
            kernelOf(call.getKey()).finishEach(call.getValue(), grouping.groups(), totals);
            if (totals.hasFaults()) {
                return false; // The other pass knows which row to name.
            }
            results.put(call.getKey(), lookUp(totals));
        }
        ProjectPass.runInLanes(stage.assignments(), results, sheet, context);
        return true;
    }

    private void addRows(List<Assignment> operands, KeyEncoder encoder) {
        Program program = new Program(operands);
        List<Feed> feeds = program.inputs().stream()
                .map(input -> Feed.of(input, sheet, encoder))
                .toList();
        Relay turns = new Relay();
        context.workers()
                .forEach(
                        Workers.rangeCount(sheet.rows(), rowsPerTurn()),
                        () -> new Worker(operands, program, feeds, turns));
    }

    private int rowsPerTurn() {
        return 4 * context.sizes().tile();
    }

    private LaneSource lookUp(Lane totals) {
        return (from, count, into, scratch) -> {
            int[] groups = scratch.ints(count);
            grouping.read(from, count, groups, scratch);
            into.gather(totals, groups, count);
        };
    }

    /** Workers read their rows side by side, and take turns at each call's states. */
    private final class Worker implements Workers.Task, Evaluator.Port {
        private final List<Assignment> operands;
        private final Evaluator evaluator;
        private final List<Feed> feeds;
        private final Relay turns;
        private final List<Term> calls = List.copyOf(states.keySet());
        private int[] groups = {};
        private int from;
        private int count;

        Worker(List<Assignment> operands, Program program, List<Feed> feeds, Relay turns) {
            this.operands = operands;
            this.evaluator = new Evaluator(program);
            this.feeds = feeds;
            this.turns = turns;
        }

        @Override
        public void run(int index, Scratch scratch) {
            from = index * rowsPerTurn();
            count = Math.min(rowsPerTurn(), sheet.rows() - from);
            try {
                groups = scratch.ints(count);
                grouping.read(from, count, groups, scratch);
                evaluator.run(count, 0, count, this);
            } catch (RuntimeException | Error failure) {
                turns.abandon(from);
                throw failure;
            }
        }

        @Override
        public void load(int input, Lane into) {
            feeds.get(input).reader().read(from, count, into, 0);
        }

        @Override
        public void save(int output, Lane operand) {
            Term call = calls.get(output);
            long[] held = from == 0 ? Objects.requireNonNull(states.get(call)) : turns.await(from, output);
            ((GroupingFold) kernelOf(call).fold()).add(operand, groups, count, held);
            turns.hand(from + count, output, held);
        }

        @Override
        public RowFailure failure(int output, int row, Lane.Fault fault) {
            return sheet.failure(operands.get(output).slot(), from + row, fault);
        }
    }
}
