package dev.mullion.engine.scalar.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.engine.column.lane.Bytes;
import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.hash.ValueHash;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Regex;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The functions of regular expressions, with DuckDB's meanings. RE2/J works on strings and takes far longer than a
 * look-up, so a text that comes again among a lane's rows is matched only once.
 */
public final class Regexes {
    private static final int LAST_GROUP = 9;

    private Regexes() {}

    /** Computes a row from a matcher that has been given the row's text. */
    private interface Use {
        void apply(Matcher matcher, String text, Lane[] in, int row, Lane out);
    }

    private record Flags(boolean ignoresCase, boolean dotMatchesNewline, boolean isLiteral, boolean isGlobal) {
        /** Reads the letters in the argument at this index, if there is one. The last of two opposites counts. */
        static Flags of(String function, List<BoundExpr> given, int index, String known) {
            String letters = index < given.size() ? Constants.text(function, given.get(index)) : "";
            for (int letter : letters.codePoints().toArray()) {
                if (!Character.isWhitespace(letter) && known.indexOf(letter) < 0) {
                    throw new RequestException(function + " does not know the option '" + Character.toString(letter)
                            + "'; it has " + String.join(", ", known.split("", known.length())));
                }
            }
            return new Flags(
                    letters.lastIndexOf('i') > letters.lastIndexOf('c'),
                    letters.replaceAll("[^smnp]", "").endsWith("s"),
                    letters.contains("l"),
                    letters.contains("g"));
        }

        Pattern compile(String regex) {
            return Regex.compile(
                    isLiteral ? Pattern.quote(regex) : regex,
                    (ignoresCase ? Pattern.CASE_INSENSITIVE : 0) | (dotMatchesNewline ? Pattern.DOTALL : 0));
        }
    }

    /** Whether the pattern matches the whole text, or else any part of it. */
    public static BoundExpr test(String name, boolean isWhole, List<BoundExpr> given) {
        Flags flags = Flags.of(name, given, 2, "cilmnps");
        List<BoundExpr> operands = Substrings.texts(name, given.subList(0, 2));
        if (!flags.ignoresCase
                && Constants.valueOf(operands.get(1)) instanceof String regex
                && regex.matches("\\^?[\\w ,/:;=@#-]*\\$?")
                && !flags.isLiteral) {
            String literal = regex.replace("^", "").replace("$", "");
            String like = (isWhole || regex.startsWith("^") ? "" : "%")
                    + literal.replace("_", "!_")
                    + (isWhole || regex.endsWith("$") ? "" : "%");
            return Like.bind(List.of(operands.get(0), Constants.of(like), Constants.of("!")));
        }
        Use use = (matcher, text, in, row, out) ->
                out.values()[row] = (isWhole ? matcher.matches() : matcher.find()) ? 1 : 0;
        RegexAutomaton automaton = null;
        if (constantPattern(name, flags, operands.get(1)) != null
                && Constants.valueOf(operands.get(1)) instanceof String regex
                && !flags.isLiteral) {
            automaton = RegexAutomaton.of(regex, isWhole, part -> flags.compile(part)::matches)
                    .orElse(null);
        }
        return bind(name, "", flags, ValueType.BOOLEAN, operands, automaton, use);
    }

    /** A group of the first match; empty if there is none. */
    public static BoundExpr extract(List<BoundExpr> given) {
        String name = "regexp_extract";
        Object number = given.size() > 2 ? Constants.valueOf(given.get(2)) : (Object) 0L;
        if (!(number instanceof Long group) || group < 0 || group > LAST_GROUP) {
            throw new RequestException(name + " needs a constant from 0 to " + LAST_GROUP + " as its group");
        }
        Use use = (matcher, text, in, row, out) -> {
            String found = group <= matcher.groupCount() && matcher.find() ? matcher.group(group.intValue()) : null;
            Values.setText(found == null ? "" : found, out, row);
        };
        Flags flags = Flags.of(name, given, 3, "cilmnps");
        return bind(
                name, group.toString(), flags, ValueType.TEXT, Substrings.texts(name, given.subList(0, 2)), null, use);
    }

    /** Replaces the first match, or with the option {@code g} all. */
    public static BoundExpr replace(List<BoundExpr> given) {
        String name = "regexp_replace";
        Flags flags = Flags.of(name, given, 3, "cgilmnps");
        List<BoundExpr> operands = Substrings.texts(name, given.subList(0, 3));
        Pattern pattern = constantPattern(name, flags, operands.get(1));
        if (Constants.valueOf(operands.get(2)) instanceof String replacement) {
            String flaw = flaw(replacement, pattern == null ? LAST_GROUP : pattern.groupCount());
            if (flaw != null) {
                throw new RequestException(flaw);
            }
        }
        Use use = (matcher, text, in, row, out) -> replace(matcher, text, Values.text(in[2], row), flags, row, out);
        return bind(name, "", flags, ValueType.TEXT, operands, null, use);
    }

    private static void replace(Matcher matcher, String text, String replacement, Flags flags, int row, Lane out) {
        String flaw = flaw(replacement, matcher.groupCount());
        if (flaw != null) {
            out.fail(row, flaw);
            return;
        }
        long longest = Padding.longestFrom((long) text.length() + replacement.length());
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int from = 0, lastEnd = -1; from <= text.length() && matcher.find(from); ) {
            int start = matcher.start();
            int end = matcher.end();
            // An empty match right after another does not count.
            if (end != lastEnd) {
                result.append(text, copied, start);
                for (int at = 0; at < replacement.length() && result.length() <= longest; at++) {
                    char next = replacement.charAt(at);
                    if (next != '\\' || replacement.charAt(++at) == '\\') {
                        result.append(next);
                    } else {
                        result.append(Objects.requireNonNullElse(matcher.group(replacement.charAt(at) - '0'), ""));
                    }
                }
                copied = end;
            }
            if (!flags.isGlobal || end == text.length() || result.length() > longest) {
                break;
            }
            lastEnd = end;
            from = end > start ? end : text.offsetByCodePoints(end, 1);
        }
        if (result.append(text, copied, text.length()).length() > longest) {
            out.fail(row, Padding.tooLong("regexp_replace", longest));
        } else {
            Values.setText(result.toString(), out, row);
        }
    }

    /** What is wrong with a replacement, if anything. */
    private static @Nullable String flaw(String replacement, int groups) {
        for (int at = replacement.indexOf('\\'); at >= 0; at = replacement.indexOf('\\', at + 2)) {
            char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
            if (next != '\\' && (next < '0' || next > '0' + Math.min(groups, LAST_GROUP))) {
                return "in the replacement " + Texts.quote(replacement)
                        + ", a backslash must be followed by another, or by the digit of a group that the pattern has";
            }
        }
        return null;
    }

    private static @Nullable Pattern constantPattern(String name, Flags flags, BoundExpr pattern) {
        if (!(Constants.valueOf(pattern) instanceof String regex)) {
            return null;
        }
        try {
            return flags.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new RequestException(complaint(name, regex, e));
        }
    }

    private static String complaint(String name, String regex, PatternSyntaxException e) {
        return name + " cannot use the pattern " + Texts.quote(regex) + ": " + e.getDescription();
    }

    /**
     * The use on each row that the automaton, if there is one, leaves undecided.
     *
     * @param operands the text, the pattern, and whatever else the use reads
     */
    private static BoundExpr bind(
            String name,
            String variant,
            Flags flags,
            ValueType type,
            List<BoundExpr> operands,
            @Nullable RegexAutomaton automaton,
            Use use) {
        Pattern constant = constantPattern(name, flags, operands.get(1));
        boolean onlyTextVaries = operands.stream().skip(1).allMatch(Constants::isConstant);
        return Kernels.strict(name + variant + flags, type, operands, (in, rows, out) -> {
            Matcher matcher = constant == null ? null : constant.matcher("");
            String compiled = null;
            String tooDeep = null;
            int[] seen = new int[onlyTextVaries ? 2 * Integer.highestOneBit(Math.max(1, rows)) : 0];
            for (int row = 0; row < rows; row++) {
                if (automaton != null && out.valid()[row] != 0) {
                    out.values()[row] = automaton.test(in[0].bytes(), in[0].values()[row]);
                    if (out.values()[row] != RegexAutomaton.UNDECIDED) {
                        continue;
                    }
                }
                if (out.valid()[row] == 0 || (onlyTextVaries && copyEarlier(seen, in[0], row, out))) {
                    continue;
                }
                String regex = constant == null ? Values.text(in[1], row) : "";
                if (regex.equals(tooDeep)) {
                    out.fail(row, name + " " + Regex.TOO_DEEP);
                    continue;
                }
                try {
                    if (matcher == null || (constant == null && !regex.equals(compiled))) {
                        matcher = flags.compile(regex).matcher("");
                        compiled = regex;
                    }
                    String text = Values.text(in[0], row);
                    use.apply(matcher.reset(text), text, in, row, out);
                } catch (PatternSyntaxException e) {
                    out.fail(row, complaint(name, regex, e));
                } catch (StackOverflowError e) {
                    // The matcher's state is lost with the call.
                    tooDeep = regex;
                    out.fail(row, name + " " + Regex.TOO_DEEP);
                }
            }
        });
    }

    /** Takes the result of an earlier row with the same text, if the cache has one, and else notes this row there. */
    private static boolean copyEarlier(int[] seen, Lane texts, int row, Lane out) {
        byte[] bytes = texts.bytes();
        long span = texts.values()[row];
        int slot = (int) ValueHash.ofBytes(bytes, span) & (seen.length - 1);
        int earlier = seen[slot] - 1;
        seen[slot] = row + 1;
        if (earlier < 0) {
            return false;
        }
        long other = texts.values()[earlier];
        int length = Lane.spanLength(span);
        if (length != Lane.spanLength(other)
                || Bytes.equal(bytes, Lane.spanStart(span), bytes, Lane.spanStart(other), length) == 0) {
            return false;
        }
        out.values()[row] = out.values()[earlier];
        if (out.valid()[earlier] == 0) {
            out.fail(row, Objects.requireNonNull(out.fault(earlier)));
        }
        return true;
    }
}
