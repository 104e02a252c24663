package dev.mullion.dialect.sql;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a request into tokens, dropping comments. */
final class Lexer {
    private static final List<String> SYMBOLS = List.of(
            ":=", "=>", "<=", ">=", "<>", "!=", "==", "::", "||", "**", "//", "^", "[", "]", "(", ")", ",", ".", ";",
            "+", "-", "*", "/", "%", "=", "<", ">");
    private static final Pattern NUMBER = Pattern.compile("(?:\\d[\\d_]*+\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");

    private final String text;
    private final String lineComment;
    private int at;
    private int line = 1;
    private int lineStart;

    private Lexer(String text, String lineComment) {
        this.text = text;
        this.lineComment = lineComment;
    }

    static List<Token> read(String text, String lineComment) {
        Limits.checkRequestSize(text);
        Lexer lexer = new Lexer(text, lineComment);
        List<Token> tokens = new ArrayList<>();
        do {
            lexer.skipBlanks();
            tokens.add(lexer.next());
        } while (tokens.get(tokens.size() - 1).type() != Token.Type.END);
        return tokens;
    }

    private void skipBlanks() {
        while (at < text.length()) {
            char c = text.charAt(at);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
                moveTo(at + 1);
            } else if (text.startsWith(lineComment, at)) {
                moveTo(text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at));
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw refusal("this comment is never closed");
                }
                moveTo(end + 2);
            } else {
                return;
            }
        }
    }

    private Token next() {
        if (at == text.length()) {
            return token(Token.Type.END, "", at);
        }
        int first = text.codePointAt(at);
        if (first == '\'' || first == '"' || first == '`') {
            return quoted((char) first);
        }
        boolean isParameter = first == '$' && at + 1 < text.length() && startsWord(text.codePointAt(at + 1));
        if (isParameter || startsWord(first)) {
            int end = at;
            while (end < text.length()
                    && (Character.isUnicodeIdentifierPart(text.codePointAt(end)) || text.charAt(end) == '$')) {
                end = text.offsetByCodePoints(end, 1);
            }
            return isParameter
                    ? token(Token.Type.PARAMETER, text.substring(at + 1, end), end)
                    : token(Token.Type.WORD, text.substring(at, end), end);
        }
        Matcher number = NUMBER.matcher(text).region(at, text.length());
        if (number.lookingAt()) {
            return token(Token.Type.NUMBER, number.group().replace("_", ""), number.end());
        }
        String symbol = SYMBOLS.stream()
                .filter(each -> text.startsWith(each, at))
                .findFirst()
                .orElseThrow(() -> refusal("unexpected character \"" + Character.toString(first)
                        + "\"; a name that holds it goes in double quotes"));
        return token(Token.Type.SYMBOL, symbol, at + symbol.length());
    }

    private static boolean startsWord(int character) {
        return Character.isLetter(character) || character == '_';
    }

    private Token quoted(char quote) {
        int end = text.indexOf(quote, at + 1);
        while (end >= 0 && end + 1 < text.length() && text.charAt(end + 1) == quote) {
            end = text.indexOf(quote, end + 2);
        }
        if (end < 0) {
            throw refusal("this quote is never closed");
        }
        String content = text.substring(at + 1, end).replace("" + quote + quote, "" + quote);
        return token(quote == '\'' ? Token.Type.STRING : Token.Type.QUOTED_NAME, content, end + 1);
    }

    private Token token(Token.Type type, String content, int end) {
        Token token = new Token(type, content, at, end, line, at - lineStart + 1);
        moveTo(end);
        return token;
    }

    private void moveTo(int end) {
        for (; at < end; at++) {
            if (text.charAt(at) == '\n') {
                line++;
                lineStart = at + 1;
            }
        }
    }

    private RequestException refusal(String reason) {
        return token(Token.Type.END, "", at).refusal(reason);
    }
}
