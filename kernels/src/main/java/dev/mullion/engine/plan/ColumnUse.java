package dev.mullion.engine.plan;

import java.util.Set;

/**
 * What a request does with the columns of its input, each given by its position.
 *
 * @param fits whether the request fits the schema; if not, the sets hold what was found up to its first fault
 * @param read the columns that stand in an expression or a key
 * @param keys the columns by whose own values rows are partitioned, sorted or told apart
 * @param copied the columns that reach the output as they are, under any name
 */
public record ColumnUse(boolean fits, Set<Integer> read, Set<Integer> keys, Set<Integer> copied) {}
