package dev.mullion.engine.stream;

import dev.mullion.engine.frame.FrameBound;
import dev.mullion.engine.frame.Lookahead;
import dev.mullion.engine.frame.RangeBound;
import dev.mullion.engine.frame.Requirement;
import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the rows of one window wait for.
 *
 * @param forPeers whether some call waits for a row's peers
 * @param distance no more than how far past a row a watermark must be to make it final
 * @param forDistance whether some call waits for a distance on the sort key
 * @param rows how many later rows the increments need
 * @param takesPeersTogether whether some increment must be given a row's peers at once
 * @param takesNullsTogether the same, for peers whose sort key is null
 */
record Waiting(
        Lookahead lookahead,
        boolean forPeers,
        BigDecimal distance,
        boolean forDistance,
        int rows,
        boolean takesPeersTogether,
        boolean takesNullsTogether) {
    static Waiting of(Stage.Windowed stage, Stage.Windowed incremental) {
        List<BigDecimal> distances = stage.requirements().stream()
                .flatMap(requirement -> Stream.of(
                        requirement.frame().start(), requirement.frame().end()))
                .filter(bound -> bound instanceof RangeBound && bound.lookahead() == Lookahead.LATER_ROWS)
                .map(bound -> ((RangeBound) bound).leastDistance())
                .toList();
        List<Requirement> increments = incremental.requirements();
        return new Waiting(
                StreamPlan.lookaheadOf(stage),
                stage.requirements().stream().anyMatch(Waiting::isEndedByKeys),
                distances.stream().max(Comparator.naturalOrder()).orElse(BigDecimal.ZERO),
                !distances.isEmpty(),
                increments.stream()
                        .mapToInt(each ->
                                each.frame().end() instanceof FrameBound.Rows rows ? Math.max(0, rows.offset()) : 0)
                        .max()
                        .orElse(0),
                increments.stream().anyMatch(Waiting::isEndedByKeys),
                increments.stream().anyMatch(each -> each.frame().readsKey()));
    }

    private static boolean isEndedByKeys(Requirement requirement) {
        return requirement.lookahead() != Lookahead.NOTHING
                && (requirement.frame().readsPeers() || requirement.frame().readsKey());
    }
}
