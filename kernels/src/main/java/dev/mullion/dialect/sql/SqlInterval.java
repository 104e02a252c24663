package dev.mullion.dialect.sql;

import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import java.util.List;
import java.util.StringJoiner;

/** Reads the forms of {@code INTERVAL}. */
final class SqlInterval {
    private static final List<String> FIELDS = List.of("year", "month", "day", "hour", "minute", "second");

    private SqlInterval() {}

    static boolean comesNext(Tokens tokens) {
        Token second = tokens.peek(1);
        return tokens.sees("interval")
                && (second.is("(")
                        || List.of(Token.Type.STRING, Token.Type.NUMBER, Token.Type.PARAMETER)
                                .contains(second.type()));
    }

    static Node read(SqlExpressions expressions) {
        Tokens tokens = expressions.tokens;
        tokens.expect("interval");
        if (tokens.sees("(") || tokens.peek().type() == Token.Type.PARAMETER) {
            boolean isParameter = !tokens.accept("(");
            Node count = isParameter ? expressions.named() : expressions.expression();
            if (!isParameter) {
                tokens.expect(")");
            }
            Token place = tokens.peek();
            String unit = unit(tokens);
            if (isParameter && count instanceof Node.Literal given) {
                return literal(place, given.value() + unit);
            }
            return Node.Apply.of(
                    "*",
                    count,
                    literal(place, "1" + (unit.isEmpty() ? " " + tokens.next().text() : unit)));
        }
        Token amount = tokens.next();
        int first = FIELDS.indexOf(tokens.peek().folded());
        int last = tokens.peek(1).is("to") ? FIELDS.indexOf(tokens.peek(2).folded()) : -1;
        if (first < 0 || last < 0) {
            return literal(amount, amount.text() + unit(tokens));
        }
        tokens.moveTo(tokens.position() + 3);
        return fields(amount, FIELDS.subList(first, Math.max(first, last + 1)));
    }

    /** The standard's form, such as {@code '1 02:00:00' DAY TO SECOND}, whose sign is that of every field. */
    private static Node fields(Token amount, List<String> units) {
        String text = amount.text().strip();
        String sign = text.startsWith("-") ? "-" : "";
        String[] numbers = text.replaceFirst("^[+-]", "").split(" +|[:-]", -1);
        if (numbers.length != units.size()) {
            throw amount.refusal(
                    "this interval needs one number for each of its fields, from the larger to the smaller,"
                            + " as in INTERVAL '1 02:00:00' DAY TO SECOND");
        }
        StringJoiner parts = new StringJoiner(" ");
        for (int i = 0; i < numbers.length; i++) {
            parts.add(sign + numbers[i]).add(units.get(i));
        }
        return literal(amount, parts.toString());
    }

    /** A space and the unit that comes next, or nothing. {@code CALENDAR} is a keyword only before a unit. */
    private static String unit(Tokens tokens) {
        int words = tokens.sees("calendar") ? 2 : 1;
        String unit = (words == 2 ? " calendar " : " ") + tokens.peek(words - 1).text();
        if (tokens.peek(words - 1).type() != Token.Type.WORD
                || Interval.parse("1" + unit).isEmpty()) {
            return "";
        }
        tokens.moveTo(tokens.position() + words);
        return unit;
    }

    private static Node literal(Token place, String text) {
        return new Node.Literal(Interval.parse(text)
                .orElseThrow(() -> place.refusal("cannot read this interval; write it as INTERVAL 7 DAY,"
                        + " INTERVAL 7 CALENDAR DAY or INTERVAL '1 hour 30 minutes'")));
    }
}
