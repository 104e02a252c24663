package dev.mullion.engine.window;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.frame.PerRowBound;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.Totalizer;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.Stage.Assignment;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@link Program} of a windowed stage, with what each of its calls needs. Workers share it. */
public final class WindowProgram {
    private final Program program;
    private final boolean summarizes;
    private final List<Call> calls = new ArrayList<>();
    private final @Nullable Call[] callAt;

    /** @param index its place among the program's calls, and that of its summary in a {@link WindowState} */
    record Call(int index, int instruction, BoundExpr expr, Kernel kernel, Requirement requirement) {
        /** Its requirement in a partition with these totals. */
        Requirement requirementGiven(Totals totals) {
            return requirement.narrowedTo(requirement
                    .frame()
                    .withPerRowBounds(bound -> OffsetRange.of(expr, bound).narrow(bound, totals)));
        }

        boolean isWide() {
            return expr.kind() == Kind.DECIMAL;
        }
    }

    private WindowProgram(Program program, boolean summarizes) {
        this.program = program;
        this.summarizes = summarizes;
        callAt = new Call[program.instructions().size()];
        for (int i = 0; i < callAt.length; i++) {
            BoundExpr expr = program.instructions().get(i).expr();
            if (expr.operation() instanceof WindowOperation.Evaluate call) {
                Call found = new Call(
                        calls.size(), i, expr, call.kernel(), call.kernel().requirement());
                calls.add(found);
                callAt[i] = found;
            }
        }
    }

    /** For sorted rows. */
    public static WindowProgram sorted(Stage.Windowed stage) {
        return new WindowProgram(withPrologue(stage), false);
    }

    /** For rows of all partitions as they arrive. It reads nothing for the sake of totals, which are known by then. */
    public static WindowProgram arriving(Stage.Windowed stage) {
        Set<BoundExpr> totals = totalsOf(stage).stream().map(Assignment::expr).collect(Collectors.toSet());
        return new WindowProgram(new Program(stage.assignments(), totals, expr -> false), false);
    }

    /** The pass that finds the stage's {@linkplain Requirement#isTotal totals} and each {@link OffsetRange}, if it has any. */
    public static Optional<WindowProgram> summarizing(Stage.Windowed stage) {
        return Optional.of(totalsOf(stage))
                .filter(totals -> !totals.isEmpty())
                .map(totals -> new WindowProgram(withPrologue(new Stage.Windowed(stage.window(), totals)), true));
    }

    /** Each total, with the slot that its errors name. */
    private static List<Assignment> totalsOf(Stage.Windowed stage) {
        Map<BoundExpr, Assignment> totals = new LinkedHashMap<>();
        for (Assignment assignment : stage.assignments()) {
            for (BoundExpr call : new Stage.Windowed(stage.window(), List.of(assignment)).callExprs()) {
                if (requirementOf(call).isTotal()) {
                    totals.putIfAbsent(call, new Assignment(assignment.slot(), call));
                }
                for (PerRowBound bound : requirementOf(call).frame().perRowBounds()) {
                    OffsetRange range = OffsetRange.of(call, bound);
                    for (BoundExpr total : List.of(range.least(), range.greatest())) {
                        totals.putIfAbsent(total, new Assignment(assignment.slot(), total));
                    }
                }
            }
        }
        return List.copyOf(totals.values());
    }

    /**
     * Rows are kept as inputs, and what decides which to keep is computed next, so the state can be handed on early.
     */
    private static Program withPrologue(Stage.Windowed stage) {
        Set<BoundExpr> deciding = new HashSet<>();
        for (BoundExpr call : stage.callExprs()) {
            Requirement requirement = requirementOf(call);
            if (requirement.readsValues()) {
                deciding.addAll(call.operands());
            } else if (requirement.frame().readsKey()) {
                deciding.add(call.operands().get(call.operands().size() - 1));
            }
        }
        return new Program(stage.assignments(), Set.of(), expr -> Program.isInput(expr) || deciding.contains(expr));
    }

    private static Requirement requirementOf(BoundExpr call) {
        return ((WindowOperation.Evaluate) call.operation()).kernel().requirement();
    }

    Program program() {
        return program;
    }

    /** The expressions that are read from columns. */
    public List<BoundExpr> inputs() {
        return program.inputs();
    }

    /** Whether this finds totals, and saves no rows. */
    boolean summarizes() {
        return summarizes;
    }

    List<Call> calls() {
        return calls;
    }

    Call callAt(int instruction) {
        return Objects.requireNonNull(callAt[instruction]);
    }

    /** Whether the states of separate ranges of arriving rows merge to the bits of one state for all. */
    public boolean merges() {
        return calls.stream()
                .allMatch(
                        call -> call.kernel.totalizer().map(Totalizer::isExact).orElse(false));
    }

    /** How large a part must be not to wait for the next, as far as the request alone tells. */
    public long fewestRowsPerPart() {
        long kept = calls.stream()
                .mapToLong(call -> call.requirement.mostRows().orElse(0))
                .max()
                .orElse(0);
        return (Continuation.ROWS_PER_KEPT_ROW - 1) * kept;
    }

    public boolean needsPeers() {
        return calls.stream().anyMatch(call -> call.requirement.needsPeers());
    }
}
