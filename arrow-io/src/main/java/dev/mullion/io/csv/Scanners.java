package dev.mullion.io.csv;

import dev.mullion.engine.column.lane.Lane;

/** What one thread reads cells with, in any column. */
record Scanners(
        PlainNumber plain,
        NumberScanner number,
        NumberScanner otherNotation,
        DateScanner date,
        TimeScanner time,
        Resemblance resemblance,
        Lane cells) {
    Scanners(Notation notation) {
        this(
                new PlainNumber(notation),
                new NumberScanner(notation),
                new NumberScanner(notation.other()),
                new DateScanner(),
                new TimeScanner(),
                new Resemblance(),
                new Lane());
    }
}
