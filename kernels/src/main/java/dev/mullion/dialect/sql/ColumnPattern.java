package dev.mullion.dialect.sql;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Regex;
import java.util.List;

/** {@code COLUMNS('regex')} or {@code COLUMNS(*)}: the columns in whose names a regular expression is found. */
record ColumnPattern(Pattern pattern, Token place) {
    static boolean comesNext(Tokens tokens) {
        Token argument = tokens.peek(2);
        return tokens.sees("columns", "(")
                && (argument.is("*")
                        || argument.type() == Token.Type.STRING
                        || argument.type() == Token.Type.PARAMETER);
    }

    static ColumnPattern read(SqlExpressions expressions) {
        Tokens tokens = expressions.tokens;
        Token place = tokens.peek();
        tokens.expect("columns", "(");
        String regex = tokens.accept("*")
                ? ""
                : expressions.constant(String.class).orElseThrow(() -> place.refusal("COLUMNS needs a text or *"));
        tokens.expect(")");
        try {
            return new ColumnPattern(Regex.compile(regex), place);
        } catch (PatternSyntaxException e) {
            throw place.refusal("COLUMNS cannot read its regular expression: " + e.getDescription());
        }
    }

    /** What stands for a pattern where no column may. */
    @SuppressWarnings("DoNotCallSuggester")
    Node refuse() {
        throw place.refusal("COLUMNS can stand only in an item of the select list");
    }

    List<String> among(List<String> columns) {
        List<String> found =
                columns.stream().filter(name -> finds(pattern.matcher(name))).toList();
        if (found.isEmpty()) {
            throw place.refusal("no column's name matches '" + pattern.pattern() + "'");
        }
        return found;
    }

    /** An alias with the column's name for {@code \0}, and the pattern's groups for {@code \1} to {@code \9}. */
    String nameFor(String column, Token alias) {
        Matcher match = pattern.matcher(column);
        finds(match);
        return java.util.regex.Pattern.compile("\\\\(\\d)")
                .matcher(alias.text())
                .replaceAll(reference -> {
                    int group = Integer.parseInt(reference.group(1));
                    if (group > pattern.groupCount()) {
                        throw alias.refusal("the pattern of COLUMNS has no group " + group);
                    }
                    String part = group == 0 ? column : match.group(group);
                    return part == null ? "" : java.util.regex.Matcher.quoteReplacement(part);
                });
    }

    private boolean finds(Matcher matcher) {
        try {
            return matcher.find();
        } catch (StackOverflowError e) {
            throw place.refusal("COLUMNS " + Regex.TOO_DEEP);
        }
    }
}
