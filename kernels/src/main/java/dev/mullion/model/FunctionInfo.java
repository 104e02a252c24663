package dev.mullion.model;

import java.util.List;

/** An entry of the catalogue of window functions. */
public interface FunctionInfo {
    String name();

    List<String> aliases();

    /** The arguments as the manual writes them, such as {@code "x, periods = 1"}. */
    String parameters();

    /** The result's type, in words. */
    String result();

    String summary();
}
