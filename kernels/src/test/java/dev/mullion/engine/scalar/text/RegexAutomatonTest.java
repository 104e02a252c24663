package dev.mullion.engine.scalar.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.testing.Tables;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RegexAutomatonTest {
    private static final List<String> PIECES = List.of(
            ("a a a b b K 1 - . . ] } [ab] [^a] []a] [^]] [a\\]] [+-a] [[:alpha:]] \\d \\W \\s \\. \\$ \\b \\x61 \u212A"
                            + " ( ( (?: (?i) ) ) ) | | * * + + ? ? *? {2} {0} {1,} {0,} {0,2} {2,3} {01} {,1} {30} ^ $")
                    .split(" ", -1));
    private static final String CHARACTERS = "aaabbk1-.]$\n";

    @Test
    void agreesWithRe2jOnRandomPatterns() {
        SplittableRandom random = new SplittableRandom(1);
        int compared = 0;
        for (int round = 0; round < 12_000; round++) {
            String regex = (random.nextInt(4) == 0 ? "^" : "")
                    + random.ints(random.nextInt(8), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(Collectors.joining())
                    + (random.nextInt(4) == 0 ? "$" : "");
            regex = random.nextInt(3) == 0
                    ? "(" + regex + "|b1)" + List.of("+", "{2}", "a", "{0,2}a").get(random.nextInt(4))
                    : regex;
            int flags = random.nextBoolean() ? 0 : Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
            boolean isWhole = random.nextBoolean();
            Pattern pattern;
            try {
                pattern = Pattern.compile(regex, flags);
            } catch (PatternSyntaxException malformed) {
                continue;
            }
            Optional<RegexAutomaton> automaton =
                    RegexAutomaton.of(regex, isWhole, part -> Pattern.compile(part, flags)::matches);
            compared += automaton.isPresent() ? 1 : 0;
            for (int i = 0; i < 40 && automaton.isPresent(); i++) {
                String text = random.ints(random.nextInt(6), 0, i % 2 == 0 ? 5 : CHARACTERS.length())
                        .mapToObj(index -> CHARACTERS.substring(index, index + 1))
                        .collect(Collectors.joining());
                boolean expected =
                        isWhole ? pattern.matches(text) : pattern.matcher(text).find();
                assertThat(automaton.get().test(text.getBytes(StandardCharsets.UTF_8), Lane.span(0, text.length())))
                        .as("%s on %s, whole: %s", regex, text, isWhole)
                        .isEqualTo(expected ? 1 : 0);
            }
        }
        assertThat(compared).isGreaterThan(2000);
    }

    @Test
    void otherTextAndLongPatternsGoToRe2j() {
        var texts = Tables.of("s utf8", "né1", "ne1", "nee1", null, "a".repeat(64), "a".repeat(65));

        assertThat(texts.sql("regexp_full_match(s, 'n.\\d') AS r").values("r"))
                .containsExactly(true, true, false, null, false, false);
        assertThat(texts.sql("regexp_full_match(s, 'a{64}') AS r").values("r")).endsWith(true, false);
        assertThat(texts.sql("regexp_full_match(s, 'a{65}') AS r").values("r")).endsWith(false, true);
    }
}
