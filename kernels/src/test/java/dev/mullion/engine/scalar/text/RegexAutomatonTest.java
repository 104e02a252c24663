package dev.mullion.engine.scalar.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RegexAutomatonTest {
    private static final List<String> PIECES = List.of(
            ("a a a b b K 1 - . . ] } [ab] [^a] []a] [^]] [a\\]] [+-a] [[:alpha:]] \\d \\W \\s \\. \\$ \\b \\x61 \u212A é"
                            + " [\\xe9] (a) (b*) (a|ab) (.+?) ( ( (?: (?i) ) ) ) | | * * + + ? ? *? ?? {2} {0} {1,} {0,}"
                            + " {0,2} {2,3} {1,3}? {01} {,1} {30} ^ $")
                    .split(" ", -1));
    private static final int[] CHARACTERS =
            "aaabbk1-.]$\n é\u212A😀".codePoints().toArray();

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void findsEveryMatchAndGroupThatRe2jDoes() {
        int compared = 0;
        for (int round = 0; round < 12_000; round++) {
            int flags = random.nextBoolean() ? 0 : Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
            Pattern pattern = pattern(flags);
            boolean isWhole = random.nextInt(4) == 0;
            Optional<RegexAutomaton> automaton = RegexAutomaton.of(
                    pattern.pattern(), isWhole, flags != 0, -1, part -> Pattern.compile(part, flags)::matches);
            List<String> texts = automaton.isPresent() ? texts() : List.of();
            Lane lane = new Lane();
            long[] spans = texts.stream()
                    .map(text -> text.getBytes(UTF_8))
                    .mapToLong(bytes -> lane.append(bytes, 0, bytes.length))
                    .toArray();
            Backtracker search =
                    automaton.map(found -> new Backtracker(found, lane.bytes())).orElse(null);
            Optional<RegexScanner> scanner = automaton.flatMap(RegexScanner::of);
            for (int i = 0; i < spans.length; i++) {
                if (automaton.orElseThrow().reads(lane.bytes(), spans[i]) && search.reset(spans[i])) {
                    List<String> expected = matches(pattern, texts.get(i), isWhole);
                    assertThat(matches(search, lane.bytes(), spans[i], pattern.groupCount()))
                            .as("%s on %s, whole: %s", pattern, texts.get(i), isWhole)
                            .isEqualTo(expected);
                    if (scanner.isPresent()) {
                        assertThat(scanner.get().matches(lane.bytes(), spans[i]))
                                .as("%s on %s, whole: %s", pattern, texts.get(i), isWhole)
                                .isEqualTo(!expected.isEmpty());
                    }
                    compared++;
                }
            }
        }
        assertThat(compared).isGreaterThan(100_000);
    }

    @Test
    void aConstantPatternGivesWhatAColumnOfItDoes() {
        for (int round = 0; round < 150; round++) {
            Pattern pattern = pattern(0);
            List<String> texts = texts();
            TestTable table = Tables.of("s utf8", texts.toArray())
                    .withColumn("p", "utf8", Collections.nCopies(texts.size(), pattern.pattern()));
            String calls = ("regexp_matches(s, #, '@') AS a, regexp_full_match(s, #, '@') AS b,"
                            + " regexp_extract(s, #, " + random.nextInt(3) + ", '@') AS c,"
                            + " regexp_replace(s, #, '<\\\\\\" + Math.min(1, pattern.groupCount()) + "é', '@') AS d,"
                            + " regexp_replace(s, #, '+', '@g') AS e")
                    .replace("@", random.nextInt(4) == 0 ? "i" : "");

            assertThat(table.sql("SELECT " + calls.replace("#", "'" + pattern + "'")))
                    .as("%s", pattern)
                    .isEqualTo(table.sql("SELECT " + calls.replace("#", "p")));
        }
    }

    @Test
    void longTextsAndLongPatternsGoToRe2j() {
        var texts = Tables.of("s utf8", "né1", null, "a".repeat(63), "a".repeat(65), "a".repeat(1 << 20) + "b");

        assertThat(texts.sql("regexp_full_match(s, 'a{63}') AS r").values("r"))
                .containsExactly(false, null, true, false, false);
        assertThat(texts.sql("regexp_full_match(s, 'a{65}') AS r").values("r"))
                .containsExactly(false, null, false, true, false);
        assertThat(texts.sql("regexp_replace(s, '(a|aa)+', '-') AS r").values("r"))
                .containsExactly("né1", null, "-", "-", "-b");
    }

    @Test
    void aResultOfManyBytesIsLeftWholeToRe2j() {
        var texts = Tables.of("s utf8", "ab", "a".repeat(3000), "ba");

        assertThat(texts.sql("regexp_replace(s, 'a', 'ééé', 'g') AS r").values("r"))
                .containsExactly("éééb", "é".repeat(9000), "bééé");
    }

    /** The groups of each match, where one that took no part is empty. */
    private static List<String> matches(Pattern pattern, String text, boolean isWhole) {
        List<String> groups = new ArrayList<>();
        Matcher matcher = pattern.matcher(text);
        for (int from = 0; isWhole ? from == 0 && matcher.matches() : matcher.find(from); ) {
            IntStream.rangeClosed(0, pattern.groupCount())
                    .forEach(group -> groups.add(Objects.requireNonNullElse(matcher.group(group), "")));
            if (matcher.end() == text.length()) {
                break;
            }
            from = matcher.end() > matcher.start() ? matcher.end() : text.offsetByCodePoints(matcher.end(), 1);
        }
        return groups;
    }

    private static List<String> matches(Backtracker search, byte[] text, long span, int groupCount) {
        List<String> groups = new ArrayList<>();
        int last = Lane.spanStart(span) + Lane.spanLength(span);
        for (int from = Lane.spanStart(span); search.find(from); ) {
            IntStream.rangeClosed(0, groupCount)
                    .mapToLong(search::group)
                    .forEach(group ->
                            groups.add(new String(text, Lane.spanStart(group), Lane.spanLength(group), UTF_8)));
            int end = Lane.spanStart(search.group(0)) + Lane.spanLength(search.group(0));
            if (end == last) {
                break;
            }
            from = Lane.spanLength(search.group(0)) > 0 ? end : Utf8.next(text, end, last);
        }
        return groups;
    }

    private Pattern pattern(int flags) {
        while (true) {
            String regex = (random.nextInt(4) == 0 ? "^" : "")
                    + random.ints(random.nextInt(8), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(Collectors.joining())
                    + (random.nextInt(4) == 0 ? "$" : "");
            String repeat = List.of("+", "{2}", "a", "{0,2}a", "*?b").get(random.nextInt(5));
            try {
                return Pattern.compile(random.nextInt(3) == 0 ? "(" + regex + "|b1)" + repeat : regex, flags);
            } catch (PatternSyntaxException malformed) {
                // Another is drawn.
            }
        }
    }

    private List<String> texts() {
        return IntStream.range(0, 30)
                .mapToObj(i -> random.ints(random.nextInt(8), 0, i % 2 == 0 ? 5 : CHARACTERS.length)
                        .mapToObj(index -> Character.toString(CHARACTERS[index]))
                        .collect(Collectors.joining()))
                .toList();
    }
}
