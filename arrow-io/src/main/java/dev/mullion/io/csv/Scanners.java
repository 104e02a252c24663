package dev.mullion.io.csv;

/** What one thread reads cells with, in any column. */
record Scanners(
        NumberScanner number,
        NumberScanner otherNotation,
        DateScanner date,
        TimeScanner time,
        Resemblance resemblance) {
    Scanners(Notation notation) {
        this(
                new NumberScanner(notation),
                new NumberScanner(notation.other()),
                new DateScanner(),
                new TimeScanner(),
                new Resemblance());
    }
}
