package dev.mullion.model;

import java.io.Serializable;

/** A named column of a plan's result, from {@link Expr#as}. */
public interface Output extends Serializable {
    /** The column's name. */
    String name();
}
