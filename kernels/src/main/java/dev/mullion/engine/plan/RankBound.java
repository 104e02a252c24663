package dev.mullion.engine.plan;

import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.function.position.Ranking;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.model.tree.Node;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A condition's upper bound on some value, which if the value is a ranking tells that only the first rows of each
 * partition can pass.
 */
record RankBound(BoundExpr value, long most) {
    /** The bounds that hold wherever a condition is true: its comparisons of a value with whole constants. */
    static Stream<RankBound> in(Node condition, ExprBinder binder) {
        if (!(Node.unlocated(condition) instanceof Node.Apply apply)) {
            return Stream.empty();
        }
        List<Node> operands = apply.operands();
        return switch (apply.function()) {
            case "and" -> operands.stream().flatMap(operand -> in(operand, binder));
            case "<=", "in" -> of(operands.get(0), operands.subList(1, operands.size()), 0, binder);
            case "<" -> of(operands.get(0), operands.subList(1, 2), 1, binder);
            case ">=" -> of(operands.get(1), operands.subList(0, 1), 0, binder);
            case ">" -> of(operands.get(1), operands.subList(0, 1), 1, binder);
            case "=" ->
                Stream.concat(
                        of(operands.get(0), operands.subList(1, 2), 0, binder),
                        of(operands.get(1), operands.subList(0, 1), 0, binder));
            default -> Stream.empty();
        };
    }

    private static Stream<RankBound> of(Node value, List<Node> limits, int excluded, ExprBinder binder) {
        long most = 1;
        for (Node limit : limits) {
            if (!(Node.unlocated(limit) instanceof Node.Literal literal && literal.value() instanceof Long number)) {
                return Stream.empty();
            }
            most = Math.max(most, Math.max(1, number) - excluded);
        }
        return Stream.of(new RankBound(binder.bind(value), most));
    }

    /** The ranking that this bounds, if the stage computes it. */
    Optional<Ranking> rankingIn(Stage stage) {
        BoundExpr call = stage.assignments().stream()
                .filter(assignment -> value.operation().equals(new Operation.Input(assignment.slot())))
                .map(Stage.Assignment::expr)
                .findFirst()
                .orElse(value);
        return stage.callExprs().contains(call)
                ? ranking((WindowOperation.Evaluate) call.operation())
                : Optional.empty();
    }

    /** The call's kernel, if it is a ranking that later rows have no effect on. */
    static Optional<Ranking> ranking(WindowOperation.Evaluate call) {
        return call.kernel() instanceof Ranking ranking
                        && !ranking.requirement().needsSize()
                ? Optional.of(ranking)
                : Optional.empty();
    }
}
