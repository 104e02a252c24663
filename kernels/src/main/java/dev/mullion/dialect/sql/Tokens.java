package dev.mullion.dialect.sql;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A parser's place among the tokens of a request. */
public final class Tokens {
    private static final int LONGEST_SHOWN = 40;

    private final String text;
    private final List<Token> tokens;
    private int at;
    private int depth;

    /** @param lineComment what starts a comment that runs to the end of its line */
    public Tokens(String text, String lineComment) {
        this.text = text;
        tokens = Lexer.read(text, lineComment);
    }

    /** The same tokens at the same place, to be read apart from these. */
    Tokens(Tokens other) {
        text = other.text;
        tokens = other.tokens;
        at = other.at;
    }

    public Token peek() {
        return peek(0);
    }

    public Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    public Token next() {
        Token token = peek();
        at = Math.min(at + 1, tokens.size() - 1);
        return token;
    }

    public boolean atEnd() {
        return peek().type() == Token.Type.END;
    }

    /** Whether these keywords or symbols come next. */
    public boolean sees(String... expected) {
        for (int i = 0; i < expected.length; i++) {
            if (!peek(i).is(expected[i])) {
                return false;
            }
        }
        return true;
    }

    /** Moves past these keywords or symbols if all of them come next. */
    public boolean accept(String... expected) {
        boolean found = sees(expected);
        at += found ? expected.length : 0;
        return found;
    }

    /** Moves past the first of these phrases that comes next, if any does. */
    boolean acceptAny(String... phrases) {
        return Stream.of(phrases).anyMatch(phrase -> accept(phrase.split(" ", -1)));
    }

    public void expect(String... expected) {
        for (String each : expected) {
            if (!accept(each)) {
                throw expected(Character.isLetter(each.charAt(0)) ? each.toUpperCase(Locale.ROOT) : "\"" + each + "\"");
            }
        }
    }

    public RequestException expected(String what) {
        Token found = peek();
        String shown = text.substring(found.start(), Math.min(found.end(), found.start() + LONGEST_SHOWN));
        return found.refusal("expected " + what + " but found "
                + (atEnd()
                        ? "the end of the request"
                        : found.type() == Token.Type.QUOTED_NAME ? shown : "\"" + shown + "\""));
    }

    /** One or more things with commas between them. */
    public <T> List<T> list(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(","));
        return elements;
    }

    /** Counts a level of nesting until {@link #leave}, so that no request can overflow the stack. */
    public void enter() {
        try {
            Limits.checkNesting(depth++);
        } catch (RequestException e) {
            throw peek().refusal(e.reason());
        }
    }

    public void leave() {
        depth--;
    }

    int position() {
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    /** The request from a token to the last one taken. */
    String textFrom(Token first) {
        return text.substring(first.start(), tokens.get(at - 1).end());
    }
}
