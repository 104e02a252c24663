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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The functions of regular expressions, with DuckDB's meanings. RE2/J defines them, and computes the rows that a {@link
 * RegexAutomaton} cannot. As RE2/J takes far longer than a look-up, a text that comes again in a lane is matched only once.
 */
public final class Regexes {
    static final int LAST_GROUP = 9;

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
        Pattern pattern = constantPattern(name, flags, operands.get(1));
        ScalarKernel fastPath = automaton(pattern, isWhole, 0)
                .map(automaton -> scanning(automaton).orElseGet(() -> backtracking(automaton, fastUse)))
                .orElse(null);
        return bind(name, "", flags, pattern, ValueType.BOOLEAN, operands, fastPath, use);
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
        Pattern pattern = constantPattern(name, flags, operands.get(1));
        ScalarKernel fastPath = automaton(pattern, false, 1 << group)
                .map(automaton -> backtracking(automaton, fastUse))
                .orElse(null);
        return bind(name, group.toString(), flags, pattern, ValueType.TEXT, operands, fastPath, use);
    }

    /** Replaces the first match, or with the option {@code g} all. */
    public static BoundExpr replace(List<BoundExpr> given) {
        String name = "regexp_replace";
        Flags flags = Flags.of(name, given, 3, "cgilmnps");
        List<BoundExpr> operands = Substrings.texts(name, given.subList(0, 3));
        Pattern pattern = constantPattern(name, flags, operands.get(1));
        ScalarKernel fastPath = null;
        if (Constants.valueOf(operands.get(2)) instanceof String replacement) {
            String flaw = Replacement.flaw(replacement, pattern == null ? LAST_GROUP : pattern.groupCount());
            if (flaw != null) {
                throw new RequestException(flaw);
            }
            byte[] bytes = replacement.getBytes(StandardCharsets.UTF_8);
            FastUse fastUse = (search, texts, row, out, result) ->
                    Replacement.apply(search, texts, row, bytes, flags.isGlobal, result);
            fastPath = automaton(pattern, false, replacement.contains("\\") ? -1 : 0)
                    .map(automaton -> backtracking(automaton, fastUse))
                    .orElse(null);
        }
        Use use = (matcher, text, in, row, out) ->
                Replacement.apply(matcher, text, Values.text(in[2], row), flags.isGlobal, row, out);
        return bind(name, "", flags, pattern, ValueType.TEXT, operands, fastPath, use);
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

    /** @param groups a bit for each group whose place is wanted */
    private static Optional<RegexAutomaton> automaton(@Nullable Pattern constant, boolean isWhole, int groups) {
        return Optional.ofNullable(constant)
                .flatMap(pattern -> RegexAutomaton.of(
                        pattern.pattern(),
                        isWhole,
                        (pattern.flags() & Pattern.CASE_INSENSITIVE) != 0,
                        groups,
                        part -> Regex.compile(part, pattern.flags())::matches));
    }

    /** The fast path of a test, if a scanner can do it. */
    private static Optional<ScalarKernel> scanning(RegexAutomaton automaton) {
        return RegexScanner.of(automaton).map(scanner -> (in, rows, out) -> {
            Lane texts = Utf8.wellFormed(in[0], rows);
            for (int row = 0; row < rows; row++) {
                long span = texts.values()[row] & -out.valid()[row];
                if (automaton.reads(texts.bytes(), span)) {
                    out.values()[row] = scanner.matches(texts.bytes(), span) ? 1 : 0;
                } else {
                    Rowwise.defer(out, row);
                }
            }
        });
    }

    private static ScalarKernel backtracking(RegexAutomaton automaton, FastUse use) {
        return (in, rows, out) -> {
            Lane texts = Utf8.wellFormed(in[0], rows);
            Backtracker search = new Backtracker(automaton, texts.bytes());
            TextWriter result = new TextWriter(out);
            for (int row = 0; row < rows; row++) {
                long span = texts.values()[row];
                if (out.valid()[row] != 0
                        && !(automaton.reads(texts.bytes(), span)
                                && search.reset(span)
                                && use.apply(search, texts, row, out, result))) {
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
            @Nullable Pattern constant,
            ValueType type,
            List<BoundExpr> operands,
            @Nullable ScalarKernel fastPath,
            Use use) {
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
