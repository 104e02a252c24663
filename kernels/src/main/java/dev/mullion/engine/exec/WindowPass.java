package dev.mullion.engine.exec;

import dev.mullion.engine.column.ColumnWriter;
import dev.mullion.engine.column.Lane;
import dev.mullion.engine.column.LaneStore;
import dev.mullion.engine.frame.Relay;
import dev.mullion.engine.frame.Slice;
import dev.mullion.engine.frame.Tile;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.order.KeyEncoder;
import dev.mullion.engine.order.Ordering;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.runtime.Block;
import dev.mullion.engine.runtime.Context;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.runtime.Scratch;
import dev.mullion.engine.runtime.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Stage.Windowed}: distributes the columns that it reads, evaluates all its terms on one tile after another,
 * and returns the results to input order.
 */
final class WindowPass {
    private final Program program;
    private final Ordering ordering;
    private final Results results;
    private final Context context;
    private final Relay relay = new Relay();
    private final List<Feed> feeds = new ArrayList<>();
    private final List<Block> borrowed = new ArrayList<>();

    private WindowPass(Program program, Ordering ordering, Results results, Context context) {
        this.program = program;
        this.ordering = ordering;
        this.results = results;
        this.context = context;
    }

    static void run(Stage.Windowed stage, Ordering ordering, Sheet sheet, Context context) {
        List<Slice> slices = Slice.cut(ordering, stage.reach(), context.sizes().tile());
        try (KeyEncoder encoder = new KeyEncoder(context);
                Results results = new Results(stage.assignments(), sheet, context)) {
            WindowPass pass = new WindowPass(new Program(stage.assignments()), ordering, results, context);
            pass.program.inputs().forEach(input -> pass.feeds.add(Feed.of(input, sheet, encoder)));
            if (ordering.isDistributed()) {
                pass.distribute(slices.stream().noneMatch(Slice::hasMargin));
            }
            context.workers().forEach(slices.size(), () -> pass.new Worker(slices));
            pass.borrowed.forEach(Block::close);
            ordering.restore(results.writers(), context);
            results.finish();
        }
    }

    /**
     * Replaces each feed by a distributed copy. Unless slices read each other's rows, an input lies in the store of a
     * result that is saved after the input is loaded, and so touches no memory of its own.
     */
    private void distribute(boolean slicesAreDisjoint) {
        Deque<LaneStore> savedLater = new ArrayDeque<>();
        for (int i = program.instructions().size() - 1; i >= 0; i--) {
            Program.Instruction instruction = program.instructions().get(i);
            if (slicesAreDisjoint) {
                instruction
                        .outputs()
                        .forEach(output ->
                                savedLater.push(results.writers().get(output).store()));
            }
            if (instruction.input() >= 0) {
                Feed feed = feeds.get(instruction.input());
                LaneStore store = storeFor(feed, savedLater.poll());
                ordering.distribute(feed.reader(), store, context);
                feeds.set(instruction.input(), new Feed(store::read, feed.wide(), feed.nullable()));
            }
        }
    }

    private LaneStore storeFor(Feed feed, @Nullable LaneStore host) {
        return new LaneStore(
                orNew(host == null ? null : host.values(), Long.BYTES),
                feed.wide() ? orNew(host == null ? null : host.high(), Long.BYTES) : null,
                feed.nullable() ? orNew(host == null ? null : host.valid(), 1) : null);
    }

    private Block orNew(@Nullable Block shared, long bytesPerRow) {
        if (shared != null) {
            return shared;
        }
        Block block = context.memory().bytes(bytesPerRow * ordering.rows());
        borrowed.add(block);
        return block;
    }

    private final class Worker implements Workers.Task, Evaluator.Port {
        private final List<Slice> slices;
        private final Evaluator evaluator = new Evaluator(program);
        private final Tile tile = new Tile(ordering, relay);
        private Slice slice = Slice.whole(0, 0);
        private Scratch scratch = new Scratch();

        Worker(List<Slice> slices) {
            this.slices = slices;
        }

        @Override
        public void run(int index, Scratch scratch) {
            this.scratch = scratch;
            slice = slices.get(index);
            try {
                tile.moveTo(slice);
                evaluator.run(tile.rows(), tile.from(), tile.to(), this);
            } catch (Throwable failure) {
                relay.abandon(slice.from());
                throw failure;
            }
        }

        @Override
        public void load(int input, Lane into) {
            Feed feed = feeds.get(input);
            ordering.load(feed.reader(), feed.wide(), slice.loadFrom(), slice.loadTo(), into, scratch);
        }

        @Override
        public void call(Kernel kernel, Lane[] operands, Lane out) {
            tile.nextCall();
            kernel.evaluate(tile, operands, out);
        }

        @Override
        public void save(int output, Lane result) {
            ColumnWriter writer = results.writers().get(output);
            ordering.save(
                    result,
                    results.isWide(output),
                    tile.from(),
                    slice.from(),
                    slice.to(),
                    ordering.isDistributed() ? writer::stage : writer::write,
                    scratch);
        }

        @Override
        public RowFailure failure(int output, int row, Lane.Fault fault) {
            return results.failure(output, ordering.inputRow(slice.loadFrom() + row), fault);
        }
    }
}
