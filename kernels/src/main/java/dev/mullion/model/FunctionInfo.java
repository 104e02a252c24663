package dev.mullion.model;

import java.util.List;

/** An entry of the catalogue of window functions. */
public interface FunctionInfo {
    /** The name in SQL and in {@link Functions#call}. */
    String name();

    /** Other names for the same function. */
    List<String> aliases();

    /** The arguments as the manual writes them, such as {@code "x, periods = 1"}. */
    String parameters();

    /** The result's type, in words. */
    String result();

    /** What it computes, in a sentence or two. */
    String summary();
}
