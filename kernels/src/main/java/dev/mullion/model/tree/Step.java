package dev.mullion.model.tree;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** One table-to-table step of a request. Each reads the output of the one before. */
public sealed interface Step extends Serializable {
    /**
     * Keeps the rows where a condition without window calls is true.
     *
     * @param aliases what a name may stand for if no column has it
     */
    record Where(Node condition, List<Item.Named> aliases) implements Step {}

    /**
     * Computes the items, then filters, sorts and cuts the rows. A name in an item or in {@code qualify} means an input
     * column, or else an earlier item; in {@code orderBy} a name that stands alone means an output first.
     */
    record Select(
            List<Item> items,
            @Nullable GroupBy groupBy,
            @Nullable Node qualify,
            List<SortSpec> orderBy,
            @Nullable Distinct distinct,
            long offset,
            long limit)
            implements Step {
        public static final long NO_LIMIT = Long.MAX_VALUE;

        public Select(List<Item> items, @Nullable Node qualify, List<SortSpec> orderBy, long offset, long limit) {
            this(items, null, qualify, orderBy, null, offset, limit);
        }

        /** Keeps every input column and adds these. */
        public static Select adding(List<Item.Named> added) {
            List<Item> items = Stream.<Item>concat(Stream.of(Item.Star.ALL), added.stream())
                    .toList();
            return new Select(items, null, List.of(), 0, NO_LIMIT);
        }
    }

    /**
     * Makes one row of each group before a select's windows run.
     *
     * @param keys expressions or {@linkplain Node.Ordinal positions}; none make all rows one group
     * @param isAll whether the keys are instead the items that hold no aggregate
     */
    record GroupBy(List<Node> keys, boolean isAll, @Nullable Node having, String place) implements Serializable {}

    /** After a select's sort, keeps the first row of each value of the keys, or without keys of all outputs. */
    record Distinct(List<Node> keys, String place) implements Serializable {}

    /** Steps that a dialect can write only when it knows the columns that reach them. */
    non-sealed interface Deferred extends Step {
        List<Step> resolve(Scope input);
    }

    /** What a deferred step may ask about its input. Fields have the type that their values compute in, whatever their encoding. */
    interface Scope {
        List<String> names();

        /** The field that an expression would give, or the error that it would raise. */
        Field typeOf(Node node);
    }
}
