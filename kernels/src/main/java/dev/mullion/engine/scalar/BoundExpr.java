package dev.mullion.engine.scalar;

import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An expression with its names resolved and its type known. Expressions form a graph: one may be the operand of many.
 */
public final class BoundExpr {
    private final Operation operation;
    private final List<BoundExpr> operands;
    private final ValueType type;
    private final int hash;
    private final @Nullable BoundExpr levels;

    public BoundExpr(Operation operation, List<BoundExpr> operands, ValueType type) {
        this(operation, operands, type, null);
    }

    private BoundExpr(Operation operation, List<BoundExpr> operands, ValueType type, @Nullable BoundExpr levels) {
        this.levels = levels;
        this.operation = operation;
        this.operands = List.copyOf(operands);
        this.type = type;
        // Mixed, or else sums of multiples of 31 would give a = 1 AND b = 32 the hash of a = 2 AND b = 1.
        this.hash = Long.hashCode(Objects.hash(operation, this.operands, type.kind()) * 0x9E3779B97F4A7C15L);
    }

    public Operation operation() {
        return operation;
    }

    public List<BoundExpr> operands() {
        return operands;
    }

    public ValueType type() {
        return type;
    }

    public Kind kind() {
        return type.kind();
    }

    /**
     * The ordered dictionary by whose positions these values compare: this expression, or one that they were chosen
     * from.
     */
    @Nullable
    public BoundExpr levels() {
        return type.dictionary() != null && type.dictionary().isOrdered() ? this : levels;
    }

    public BoundExpr withLevels(@Nullable BoundExpr dictionary) {
        return dictionary == null || levels() != null ? this : new BoundExpr(operation, operands, type, dictionary);
    }

    public BoundExpr withOperands(List<BoundExpr> replacements) {
        return new BoundExpr(operation, replacements, type);
    }

    @Override
    public boolean equals(Object other) {
        return this == other
                || (other instanceof BoundExpr that
                        && hash == that.hash
                        && operation.equals(that.operation)
                        && type.equals(that.type)
                        && operands.equals(that.operands));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
