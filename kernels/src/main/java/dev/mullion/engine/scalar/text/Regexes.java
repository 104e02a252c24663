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
import dev.mullion.engine.scalar.Rowwise;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.engine.scalar.hash.ValueHash;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Regex;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The functions of regular expressions, with DuckDB's meanings. RE2/J defines them, and computes the rows that a {@link
 * Backtracker} cannot. It takes far longer than a look-up, so a text that comes again in a lane is matched only once.
 */
public final class Regexes {
    private static final int LAST_GROUP = 9;

    private Regexes() {}

    /** Computes a row from a matcher that has been given the row's text. */
    private interface Use {
        void apply(Matcher matcher, String text, Lane[] in, int row, Lane out);
    }

    /** The same from a backtracker that has been given the text, or false to leave the row to RE2/J. */
    private interface FastUse {
        boolean apply(Backtracker search, Lane texts, int row, Lane out, TextWriter result);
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
        FastUse fastUse = (search, texts, row, out, result) -> {
            out.values()[row] = search.find(Lane.spanStart(texts.values()[row])) ? 1 : 0;
            return true;
        };
        return bind(
                name,
                "",
                flags,
                ValueType.BOOLEAN,
                operands,
                fastPath(name, flags, isWhole, 0, operands, fastUse),
                use);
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
        FastUse fastUse = (search, texts, row, out, result) -> {
            long span = search.find(Lane.spanStart(texts.values()[row])) ? search.group(group.intValue()) : 0;
            result.put(texts.bytes(), Lane.spanStart(span), Lane.spanLength(span))
                    .endRow(row);
            return true;
        };
        Flags flags = Flags.of(name, given, 3, "cilmnps");
        List<BoundExpr> operands = Substrings.texts(name, given.subList(0, 2));
        ScalarKernel fastPath = fastPath(name, flags, false, 1 << group, operands, fastUse);
        return bind(name, group.toString(), flags, ValueType.TEXT, operands, fastPath, use);
    }

    /** Replaces the first match, or with the option {@code g} all. */
    public static BoundExpr replace(List<BoundExpr> given) {
        String name = "regexp_replace";
        Flags flags = Flags.of(name, given, 3, "cgilmnps");
        List<BoundExpr> operands = Substrings.texts(name, given.subList(0, 3));
        Pattern pattern = constantPattern(name, flags, operands.get(1));
        ScalarKernel fastPath = null;
        if (Constants.valueOf(operands.get(2)) instanceof String replacement) {
            String flaw = flaw(replacement, pattern == null ? LAST_GROUP : pattern.groupCount());
            if (flaw != null) {
                throw new RequestException(flaw);
            }
            byte[] bytes = replacement.getBytes(StandardCharsets.UTF_8);
            FastUse fastUse = (search, texts, row, out, result) -> replace(search, texts, row, bytes, flags, result);
            fastPath = fastPath(name, flags, false, replacement.contains("\\") ? -1 : 0, operands, fastUse);
        }
        Use use = (matcher, text, in, row, out) -> replace(matcher, text, Values.text(in[2], row), flags, row, out);
        return bind(name, "", flags, ValueType.TEXT, operands, fastPath, use);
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

    /** The same in UTF-8. It gives up on a result that might pass the limit, which counts characters. */
    private static boolean replace(
            Backtracker search, Lane texts, int row, byte[] replacement, Flags flags, TextWriter result) {
        byte[] text = texts.bytes();
        int copied = Lane.spanStart(texts.values()[row]);
        int last = copied + Lane.spanLength(texts.values()[row]);
        long longest = Padding.longestFrom(0);
        for (int from = copied, lastEnd = -1; result.rowLength() <= longest && search.find(from); ) {
            int start = Lane.spanStart(search.group(0));
            int end = start + Lane.spanLength(search.group(0));
            if (end != lastEnd) {
                result.put(text, copied, start - copied);
                for (int at = 0; at < replacement.length && result.rowLength() <= longest; at++) {
                    if (replacement[at] != '\\' || replacement[++at] == '\\') {
                        result.put(replacement[at]);
                    } else {
                        long group = search.group(replacement[at] - '0');
                        result.put(text, Lane.spanStart(group), Lane.spanLength(group));
                    }
                }
                copied = end;
            }
            if (!flags.isGlobal || end == last) {
                break;
            }
            lastEnd = end;
            from = end > start ? end : Utf8.next(text, end, last);
        }
        boolean fits = result.put(text, copied, last - copied).rowLength() <= longest;
        if (!fits) {
            result.dropRow();
        }
        result.endRow(row);
        return fits;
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

    /** Null unless the pattern is a constant that has a {@link RegexAutomaton}. It defers the rows that it cannot do. */
    private static @Nullable ScalarKernel fastPath(
            String name, Flags flags, boolean isWhole, int groups, List<BoundExpr> operands, FastUse use) {
        Pattern pattern = constantPattern(name, flags, operands.get(1));
        RegexAutomaton automaton = pattern == null
                ? null
                : RegexAutomaton.of(
                                pattern.pattern(),
                                isWhole,
                                flags.ignoresCase,
                                groups,
                                part -> Regex.compile(part, pattern.flags())::matches)
                        .orElse(null);
        if (automaton == null) {
            return null;
        }
        return (in, rows, out) -> {
            Lane texts = Utf8.wellFormed(in[0], rows);
            Backtracker search = new Backtracker(automaton, texts.bytes());
            TextWriter result = new TextWriter(out);
            for (int row = 0; row < rows; row++) {
                if (out.valid()[row] != 0
                        && !(search.reset(texts.values()[row]) && use.apply(search, texts, row, out, result))) {
                    Rowwise.defer(out, row);
                }
            }
            result.finish();
        };
    }

    /**
     * The use on each row that the fast path, if there is one, defers.
     *
     * @param operands the text, the pattern, and whatever else the use reads
     */
    private static BoundExpr bind(
            String name,
            String variant,
            Flags flags,
            ValueType type,
            List<BoundExpr> operands,
            @Nullable ScalarKernel fastPath,
            Use use) {
        Pattern constant = constantPattern(name, flags, operands.get(1));
        boolean onlyTextVaries = operands.stream().skip(1).allMatch(Constants::isConstant);
        return Kernels.strict(name + variant + flags, type, operands, (in, rows, out) -> {
            if (fastPath != null) {
                fastPath.apply(in, rows, out);
            }
            byte[] valid = out.valid();
            byte awaited = (byte) (fastPath == null ? 1 : -1);
            int first = Bytes.indexOf(valid, 0, rows, awaited);
            Matcher matcher = constant == null ? null : constant.matcher("");
            String compiled = null;
            String tooDeep = null;
            int[] seen = new int[onlyTextVaries ? 2 * Integer.highestOneBit(Math.max(1, rows - first)) : 0];
            for (int row = first; row < rows; row = Bytes.indexOf(valid, row + 1, rows, awaited)) {
                valid[row] = 1;
                if (onlyTextVaries && copyEarlier(seen, in[0], row, out)) {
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
