package dev.mullion.engine.exec;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.function.UnhelpfulSample;
import dev.mullion.engine.function.WindowOperation.Evaluate;
import dev.mullion.engine.order.Grouping;
import dev.mullion.engine.order.Sample;
import dev.mullion.engine.plan.CallRewriter;
import dev.mullion.engine.plan.Driver;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.window.Evaluator;
import dev.mullion.engine.window.Program;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Shows the calls on one large partition a sample of their values, with which some can do without its tile. */
final class GuidedCalls {
    private final SlotTable slotTable;
    private final Context context;

    private GuidedCalls(SlotTable slotTable, Context context) {
        this.slotTable = slotTable;
        this.context = context;
    }

    /** The result of one pass over the guided stage; none if no call takes a guide, or the sample has misled one. */
    static <T> Optional<T> inOnePass(
            Stage.Windowed stage, SlotTable slotTable, Context context, BiFunction<Stage.Windowed, Grouping, T> pass) {
        int rows = slotTable.rows();
        if (rows <= context.sizes().largestWhole() || !Driver.needsOnlyASample(stage)) {
            return Optional.empty();
        }
        try {
            Stage.Windowed guided = new Stage.Windowed(
                    stage.window(),
                    CallRewriter.rewrite(stage.assignments(), new GuidedCalls(slotTable, context)::guide));
            return Grouping.exact(List.of(), 1, rows, context).map(all -> pass.apply(guided, all));
        } catch (UnhelpfulSample rare) {
            return Optional.empty();
        }
    }

    private BoundExpr guide(Evaluate call, BoundExpr expr) {
        return call.kernel()
                .guidedBy(() -> draw(expr.operands().get(0)))
                .map(guided -> new BoundExpr(call.with(guided), expr.operands(), expr.type()))
                .orElse(expr);
    }

    /** The values that are not null. */
    private long[] draw(BoundExpr operand) {
        Sample sample = new Sample(slotTable.rows(), context);
        Program program = new Program(List.of(new Stage.Assignment(0, operand)));
        LongStream.Builder values = LongStream.builder();
        try (Feeds feeds = new Feeds(slotTable, context)) {
            new Evaluator(program).run(sample.size(), new Draws(sample, feeds.of(program.inputs()), values));
        }
        return values.build().toArray();
    }

    /** What cannot be computed on the sample alone is left to the run without it. */
    private record Draws(Sample sample, List<Feed> inputs, LongConsumer values) implements Evaluator.Port {
        @Override
        public void load(int input, Lane into) {
            for (int draw = 0; draw < sample.size(); draw++) {
                inputs.get(input).reader().read(sample.row(draw), 1, into, draw);
            }
        }

        @Override
        public void call(int instruction, Lane[] operands, Lane out) {
            throw new UnhelpfulSample();
        }

        @Override
        public void save(int output, Lane result) {
            IntStream.range(0, sample.size())
                    .filter(draw -> result.valid()[draw] != 0)
                    .forEach(draw -> values.accept(result.values()[draw]));
        }

        @Override
        public RowFailure failure(int slot, int row, Lane.Fault fault) {
            throw new UnhelpfulSample();
        }
    }
}
