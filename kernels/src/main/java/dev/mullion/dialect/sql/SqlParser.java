package dev.mullion.dialect.sql;

import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.Step;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a select list or a statement. With one table and no joins, any statement is a chain of steps. */
public final class SqlParser {
    private static final List<String> JOINS =
            List.of(",", "join", "inner", "left", "right", "full", "cross", "natural", "asof");
    private static final List<String> CLAUSES = List.of("window", "order", "offset", "group", "fetch");

    private final Tokens tokens;
    private final Parameters parameters;
    private final TableNames<Chain> tables = new TableNames<>();

    private SqlParser(String text, Parameters parameters) {
        this.parameters = parameters;
        tokens = new Tokens(text, "--");
    }

    public static Query parse(String text, Map<String, Node> parameters) {
        SqlParser parser = new SqlParser(text, new Parameters(parameters));
        Tokens tokens = parser.tokens;
        Chain chain = tokens.sees("with") || tokens.sees("select") ? parser.statement() : parser.select(true);
        tokens.accept(";");
        if (!tokens.atEnd()) {
            throw tokens.expected("a comma or the end of the request");
        }
        Deque<Step> steps = new ArrayDeque<>();
        for (Chain link = chain; link != null; link = link.source) {
            for (int i = link.steps.size() - 1; i >= 0; i--) {
                steps.addFirst(link.steps.get(i));
            }
        }
        List<String> warnings = new ArrayList<>(parser.tables.warnings());
        warnings.addAll(parser.parameters.warnings());
        return new Query(List.copyOf(steps), warnings);
    }

    /** The steps of one {@code SELECT}, after those of its source, unless that is the input. */
    private static final class Chain {
        final @Nullable Chain source;
        final List<Step> steps;

        Chain(@Nullable Chain source, List<Step> steps) {
            this.source = source;
            this.steps = steps;
        }
    }

    private Chain statement() {
        tokens.enter();
        tables.enter();
        if (tokens.accept("with")) {
            SqlExpressions names = new SqlExpressions(tokens, parameters);
            do {
                Token name = names.name("a table's name");
                tokens.expect("as");
                tokens.acceptAny("materialized", "not materialized");
                tables.define(name, subquery());
            } while (tokens.accept(","));
        }
        tokens.expect("select");
        Chain chain = select(false);
        tables.leave();
        tokens.leave();
        return chain;
    }

    private Chain subquery() {
        tokens.expect("(");
        Chain chain = statement();
        tokens.expect(")");
        return chain;
    }

    private Chain select(boolean keepsInput) {
        SqlExpressions expressions = new SqlExpressions(tokens, parameters);
        int windowsEnd = readWindowsAhead(expressions);
        Step.Distinct distinct = keepsInput ? null : distinct(expressions);
        List<Item> items = items(expressions);
        Set<String> tableNames = new HashSet<>();
        Chain source = tokens.accept("from") ? source(expressions, tableNames) : null;
        List<Step> steps = new ArrayList<>();
        if (tokens.accept("where")) {
            List<Item.Named> aliases = items.stream()
                    .filter(Item.Named.class::isInstance)
                    .map(Item.Named.class::cast)
                    .toList();
            steps.add(new Step.Where(expressions.expression(), aliases));
        }
        Step.GroupBy groupBy = groupBy(expressions);
        if (keepsInput && groupBy == null && items.stream().noneMatch(Item.Star.class::isInstance)) {
            items.add(0, Item.Star.ALL);
        }
        skipWindows(windowsEnd);
        Node qualify = tokens.accept("qualify") ? expressions.expression() : null;
        skipWindows(windowsEnd);
        List<SortSpec> orderBy = tokens.accept("order", "by")
                ? tokens.list(() -> expressions.sortKey(positional(expressions)))
                : List.of();
        boolean offsetLeads = tokens.sees("offset");
        long offset = offset(expressions);
        long limit = limit(expressions);
        steps.add(new Step.Select(
                items, groupBy, qualify, orderBy, distinct, offsetLeads ? offset : offset(expressions), limit));
        if (Stream.of("union", "intersect", "except").anyMatch(tokens::sees)) {
            throw tokens.peek()
                    .refusal("there is no " + tokens.peek().text().toUpperCase(Locale.ROOT)
                            + ": a request reads one table");
        }
        for (Token qualifier : expressions.qualifiers()) {
            if (!tableNames.isEmpty() && !tableNames.contains(qualifier.folded())) {
                throw qualifier.refusal(
                        "unknown table \"" + qualifier.text() + "\"" + Spelling.hint(qualifier.text(), tableNames));
            }
        }
        return new Chain(source, steps);
    }

    private Step.@Nullable GroupBy groupBy(SqlExpressions expressions) {
        Token first = tokens.peek();
        boolean hasKeys = tokens.accept("group", "by");
        if (tokens.sees("rollup", "(") || tokens.sees("cube", "(") || tokens.sees("grouping", "sets")) {
            throw tokens.peek()
                    .refusal("there is no ROLLUP, CUBE or GROUPING SETS; run a request for each set of keys");
        }
        boolean isAll = hasKeys && tokens.accept("all");
        List<Node> keys = hasKeys && !isAll && !tokens.accept("(", ")")
                ? expressions.keys(() -> positional(expressions))
                : List.of();
        Node having = tokens.accept("having") ? expressions.expression() : null;
        return hasKeys || having != null ? new Step.GroupBy(keys, isAll, having, first.place()) : null;
    }

    private Step.@Nullable Distinct distinct(SqlExpressions expressions) {
        Token first = tokens.peek();
        if (!tokens.accept("distinct")) {
            return null;
        }
        return new Step.Distinct(
                tokens.accept("on") ? oneOrSeveral(() -> positional(expressions)) : List.of(), first.place());
    }

    /** Items use windows that are defined after them, so those are read first. Returns where their clause ends. */
    private int readWindowsAhead(SqlExpressions expressions) {
        int start = tokens.position();
        int end = -1;
        for (int depth = 0; depth >= 0 && end < 0 && !tokens.atEnd(); ) {
            if (depth == 0 && seesWindows()) {
                tokens.next();
                expressions.defineWindows();
                end = tokens.position();
            }
            Token token = tokens.next();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        tokens.moveTo(start);
        return end;
    }

    private boolean seesWindows() {
        return tokens.sees("window")
                && tokens.peek(2).is("as")
                && tokens.peek(3).is("(");
    }

    private void skipWindows(int end) {
        if (seesWindows() && tokens.position() < end) {
            tokens.moveTo(end);
        }
    }

    private List<Item> items(SqlExpressions expressions) {
        List<Item> items = new ArrayList<>();
        do {
            items.add(item(expressions));
        } while (tokens.accept(",") && !tokens.sees("from") && !tokens.atEnd());
        return items;
    }

    private Item item(SqlExpressions expressions) {
        if (expressions.seesName() && tokens.peek(1).is(".") && tokens.peek(2).is("*")) {
            expressions.qualifiers().add(tokens.next());
            tokens.next();
        }
        if (!tokens.accept("*")) {
            return namedOrSeveral(expressions);
        }
        boolean isSetOperation = tokens.sees("except", "select") || tokens.sees("except", "(", "select");
        List<Node> excluded = !isSetOperation && tokens.acceptAny("exclude", "except")
                ? oneOrSeveral(() -> {
                    Token name = expressions.label("a column name");
                    return name.locate(SqlExpressions.column(name));
                })
                : List.of();
        return new Item.Star(
                excluded,
                tokens.accept("replace")
                        ? oneOrSeveral(() -> named(tokens.peek(), expressions.expression(), expressions))
                        : List.of());
    }

    private <T> List<T> oneOrSeveral(Supplier<T> element) {
        if (!tokens.accept("(")) {
            return List.of(element.get());
        }
        List<T> elements = tokens.list(element);
        tokens.expect(")");
        return elements;
    }

    private Item namedOrSeveral(SqlExpressions expressions) {
        SqlExpressions start = expressions.fork();
        Token first = tokens.peek();
        List<ColumnPattern> patterns = new ArrayList<>();
        Node value = expressions.expression(pattern -> {
            patterns.add(pattern);
            if (!pattern.pattern().pattern().equals(patterns.get(0).pattern().pattern())) {
                throw pattern.place().refusal("every COLUMNS in one item must have the same pattern");
            }
            return new Node.Literal(null);
        });
        return patterns.isEmpty()
                ? named(first, value, expressions)
                : new ColumnsItem(start, patterns.get(0), alias(expressions));
    }

    private Item.Named named(Token first, Node value, SqlExpressions expressions) {
        String text = Node.unlocated(value) instanceof Node.ColumnRef column ? column.name() : tokens.textFrom(first);
        Token alias = alias(expressions);
        return new Item.Named(value, alias == null ? text : alias.text(), false);
    }

    private @Nullable Token alias(SqlExpressions expressions) {
        if (tokens.accept("as")) {
            return tokens.peek().type() == Token.Type.STRING ? tokens.next() : expressions.label("a name");
        }
        return expressions.seesName() && CLAUSES.stream().noneMatch(tokens::sees) ? tokens.next() : null;
    }

    private @Nullable Chain source(SqlExpressions expressions, Set<String> names) {
        Chain source;
        if (tokens.sees("(")) {
            source = subquery();
        } else {
            List<Token> parts = new ArrayList<>();
            do {
                parts.add(tokens.peek().type() == Token.Type.STRING ? tokens.next() : expressions.name("a table"));
            } while (tokens.accept("."));
            names.add(parts.get(parts.size() - 1).folded());
            source = tables.read(parts);
        }
        Token alias = JOINS.stream().anyMatch(tokens::sees) ? null : alias(expressions);
        if (alias != null) {
            names.add(alias.folded());
        }
        if (JOINS.stream().anyMatch(tokens::sees)) {
            throw tokens.peek().refusal("there are no joins: a request reads one table, so JOIN before it");
        }
        return source;
    }

    private Node positional(SqlExpressions expressions) {
        Token first = tokens.peek();
        Node key = expressions.expression();
        return first.type() != Token.Type.PARAMETER
                        && Node.unlocated(key) instanceof Node.Literal literal
                        && literal.value() instanceof Long position
                ? first.locate(new Node.Ordinal(position))
                : key;
    }

    private long offset(SqlExpressions expressions) {
        if (!tokens.accept("offset")) {
            return 0;
        }
        long offset = count(expressions);
        tokens.acceptAny("row", "rows");
        return offset;
    }

    private long limit(SqlExpressions expressions) {
        if (tokens.accept("fetch", "first") || tokens.accept("fetch", "next")) {
            long limit = tokens.sees("row") ? 1 : count(expressions);
            tokens.acceptAny("row", "rows");
            tokens.expect("only");
            return limit;
        }
        return tokens.accept("limit") && !tokens.accept("all") ? count(expressions) : Step.Select.NO_LIMIT;
    }

    private long count(SqlExpressions expressions) {
        Token first = tokens.peek();
        if (first.type() == Token.Type.PARAMETER) {
            return expressions
                    .constant(Long.class)
                    .filter(rows -> rows >= 0)
                    .orElseThrow(() -> first.refusal("$" + first.text() + " must be a whole number of rows"));
        }
        if (tokens.peek().type() != Token.Type.NUMBER || !tokens.peek().text().matches("\\d{1,30}")) {
            throw tokens.expected("a whole number of rows");
        }
        return new BigInteger(tokens.next().text())
                .min(BigInteger.valueOf(Long.MAX_VALUE))
                .longValue();
    }
}
