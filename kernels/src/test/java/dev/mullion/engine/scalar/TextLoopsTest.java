package dev.mullion.engine.scalar;

import dev.mullion.engine.column.type.ValueType;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The loops on UTF-8 bytes against String and regular expressions. */
class TextLoopsTest {
    private final Sample sample = new Sample(4, 2000);

    /** ASCII alone, any characters, and bytes that are not UTF-8. */
    private final List<BoundExpr> columns = List.of(
            texts(24, "a", "a", "b", "Z", " ", "@", "[", "{"),
            texts(12, "a", "b", " ", "É", "ß", "€", "😀"),
            sample.bytes(() -> word(6, "a", "b", "\u0080", "\u009f", "¿", "À", "Ã", "à", "í", "ð", "ô")
                    .getBytes(StandardCharsets.ISO_8859_1)));

    @Test
    void caseLengthAndConcatenation() {
        for (BoundExpr text : columns) {
            sample.check("lower", in -> text(in, 0).toLowerCase(Locale.ROOT), text);
            sample.check("upper", in -> text(in, 0).toUpperCase(Locale.ROOT), text);
            sample.check("trim", in -> text(in, 0).replaceAll("^ +| +$", ""), text);
            sample.check("||", in -> in.get(0) + "-" + in.get(2), text, "-", columns.get(0));
        }
        columns.subList(0, 2)
                .forEach(text ->
                        sample.check("length", in -> text(in, 0).codePoints().count(), text));
    }

    @Test
    void cuts() {
        BoundExpr first = positions();
        for (BoundExpr text : columns) {
            sample.check("left", in -> slice(in, 0, number(in, 1) + (number(in, 1) < 0 ? length(in) : 0)), text, first);
            sample.check(
                    "right",
                    in -> slice(in, (number(in, 1) < 0 ? 0 : length(in)) - number(in, 1), length(in)),
                    text,
                    first);
            sample.check("substring", in -> slice(in, start(in), length(in)), text, first);
            sample.check(
                    "substring",
                    in -> slice(in, start(in) + Math.min(0, number(in, 2)), start(in) + Math.max(0, number(in, 2))),
                    text,
                    first,
                    positions());
            for (String separator : List.of("a", "aa", "€")) {
                sample.check(
                        "split_part",
                        TextLoopsTest::part,
                        text,
                        separator,
                        sample.longs(ValueType.INT64, () -> sample.random.nextInt(-4, 5)));
            }
        }
    }

    @Test
    void searches() {
        BoundExpr part = texts(3, "a", "a", "b", "€", "\ufffd");
        for (BoundExpr text : columns) {
            checkSearches(text, part);
        }
        // So repetitive that the search changes its method.
        checkSearches(texts(12, "a".repeat(40), "a".repeat(90), "b"), texts(5, "a".repeat(50), "a", "b"));
    }

    @Test
    void searchesForConstants() {
        for (BoundExpr text : columns) {
            for (String part : List.of("", "a", "ab", "€", "à", "a\ufffd")) {
                checkSearches(text, Constants.of(part));
            }
        }
        // On both sides of one word and of two.
        BoundExpr text = texts(4, "a".repeat(7), "a".repeat(8), "a", "b");
        for (int length : new int[] {6, 7, 8, 14, 15, 16, 23}) {
            for (String part : List.of("a".repeat(length) + "b", "b" + "a".repeat(length))) {
                checkSearches(text, Constants.of(part));
                sample.check("=", in -> in.get(0).equals(part), text, part);
            }
        }
        sample.check("=", in -> text(in, 0).isEmpty(), text, "");
    }

    @Test
    void like() {
        for (BoundExpr text : List.of(texts(5, "a", "b", "%", "€"), texts(4, "a".repeat(9), "a".repeat(36), "b"))) {
            String[] pieces = {"a", "b", "%", "%", "%", "_", "€", "!%", "!", "a".repeat(9), "a".repeat(72)};
            sample.check("like", TextLoopsTest::isLike, text, texts(5, pieces), "!");
            for (int round = 0; round < 60; round++) {
                sample.check("like", TextLoopsTest::isLike, text, word(5, pieces), "!");
            }
        }
    }

    @Test
    void likeWithSingleCharacters() {
        for (BoundExpr text : columns) {
            for (int round = 0; round < 60; round++) {
                String pattern = word(6, "a", "b", "%", "%", "_", "_", "€", "!_");
                sample.checkFastPaths(Sample.call("like", text, pattern, "!"));
            }
        }
        // On both sides of the longest pattern that a word of states holds.
        BoundExpr text = sample.texts(() -> "a".repeat(60) + word(6, "a", "€"));
        for (int length = 61; length < 67; length++) {
            sample.check("like", TextLoopsTest::isLike, text, "_".repeat(length), "!");
        }
    }

    private void checkSearches(BoundExpr text, BoundExpr part) {
        sample.check("contains", in -> text(in, 0).contains(text(in, 1)), text, part);
        sample.check("starts_with", in -> text(in, 0).startsWith(text(in, 1)), text, part);
        sample.check("ends_with", in -> text(in, 0).endsWith(text(in, 1)), text, part);
        sample.check(
                "replace",
                in -> text(in, 1).isEmpty() ? in.get(0) : text(in, 0).replace(text(in, 1), text(in, 2)),
                text,
                part,
                columns.get(1));
    }

    private static boolean isLike(List<Object> in) {
        StringBuilder regex = new StringBuilder();
        String pattern = text(in, 1);
        for (int at = 0; at < pattern.length(); at++) {
            char next = pattern.charAt(at);
            regex.append(
                    next == '!' && at + 1 < pattern.length()
                            ? "" + pattern.charAt(++at)
                            : next == '%' ? ".*" : next == '_' ? "." : "" + next);
        }
        return text(in, 0).matches(regex.toString().replaceAll("(\\.\\*)+", ".*"));
    }

    private static String part(List<Object> in) {
        String[] parts = text(in, 0).split(text(in, 1), -1);
        long index = number(in, 2) + (number(in, 2) < 0 ? parts.length : -1);
        return index >= 0 && index < parts.length ? parts[(int) index] : "";
    }

    private static long start(List<Object> in) {
        return number(in, 1) + (number(in, 1) < 0 ? length(in) : -1);
    }

    private static String slice(List<Object> in, long from, long to) {
        return text(in, 0)
                .codePoints()
                .limit(Math.max(0, to))
                .skip(Math.max(0, from))
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private static long length(List<Object> in) {
        return text(in, 0).codePoints().count();
    }

    private static String text(List<Object> in, int index) {
        return (String) in.get(index);
    }

    private static long number(List<Object> in, int index) {
        return (long) in.get(index);
    }

    private BoundExpr positions() {
        return sample.longs(
                ValueType.INT64,
                () -> sample.random.nextInt(10) == 0 ? sample.anyLong() / 8 : sample.random.nextInt(-14, 15));
    }

    private BoundExpr texts(int most, String... pieces) {
        return sample.texts(() -> word(most, pieces));
    }

    private String word(int most, String... pieces) {
        return Stream.generate(() -> sample.oneOf(pieces))
                .limit(sample.random.nextInt(most + 1))
                .collect(Collectors.joining());
    }
}
