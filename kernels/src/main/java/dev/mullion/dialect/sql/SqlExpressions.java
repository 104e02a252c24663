package dev.mullion.dialect.sql;

import dev.mullion.model.Window;
import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Interval;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Spelling;
import dev.mullion.model.tree.WindowSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names, calls and windows in the expressions of one {@code SELECT}. */
final class SqlExpressions extends ExpressionParser {
    private static final Set<String> RESERVED = Set.of(
            "and",
            "as",
            "asc",
            "between",
            "case",
            "desc",
            "distinct",
            "else",
            "except",
            "from",
            "having",
            "in",
            "intersect",
            "is",
            "join",
            "like",
            "limit",
            "not",
            "null",
            "on",
            "or",
            "qualify",
            "select",
            "then",
            "union",
            "when",
            "where",
            "with");

    private final Parameters parameters;
    private Map<String, Definition> windows = new HashMap<>();
    private Function<ColumnPattern, Node> eachColumn = ColumnPattern::refuse;
    private final List<Token> qualifiers = new ArrayList<>();

    private record Definition(WindowSpec window, @Nullable FrameSpec frame) {}

    SqlExpressions(Tokens tokens, Parameters parameters) {
        super(tokens);
        this.parameters = parameters;
    }

    /** A parser that goes on from here by itself, with the same windows. */
    SqlExpressions fork() {
        SqlExpressions fork = new SqlExpressions(new Tokens(tokens), parameters);
        fork.windows = windows;
        return fork;
    }

    /** Reads an expression in which {@code COLUMNS(...)} may stand, for the node that a function gives. */
    Node expression(Function<ColumnPattern, Node> eachColumn) {
        this.eachColumn = eachColumn;
        Node node = expression();
        this.eachColumn = ColumnPattern::refuse;
        return node;
    }

    /** The value of a literal or a parameter that comes next, if it is of this class. */
    <T> Optional<T> constant(Class<T> type) {
        return Node.unlocated(expression(POSTFIX)) instanceof Node.Literal literal && type.isInstance(literal.value())
                ? Optional.of(type.cast(literal.value()))
                : Optional.empty();
    }

    @Override
    protected boolean isReserved(String folded) {
        return RESERVED.contains(folded);
    }

    /** The table names that stood before a column. */
    List<Token> qualifiers() {
        return qualifiers;
    }

    @Override
    int precedence() {
        if (tokens.sees("isnull") || tokens.sees("notnull")) {
            return IS;
        } else if (tokens.sees("^") || tokens.sees("**")) {
            return POWER;
        } else if (tokens.sees("[")) {
            return POSTFIX;
        }
        return tokens.sees("//") ? PRODUCT : tokens.sees("at", "time", "zone") ? ZONE : super.precedence();
    }

    @Override
    Node infix(Node left, int precedence) {
        if (tokens.accept("isnull")) {
            return Node.Apply.of("is_null", left);
        } else if (tokens.accept("notnull")) {
            return Node.Apply.of("not", Node.Apply.of("is_null", left));
        } else if (tokens.acceptAny("^", "**")) {
            return Node.Apply.of("pow", left, expression(precedence + 1));
        } else if (tokens.accept("at", "time", "zone")) {
            return Node.Apply.of("timezone", expression(precedence + 1), left);
        }
        if (tokens.accept("[")) {
            Node position = expression();
            tokens.expect("]");
            return Node.Apply.of("list_extract", left, position);
        }
        return super.infix(left, precedence);
    }

    /**
     * Months and calendar days have no fixed length, so a varying number of them is no value, and only moves a date.
     */
    @Override
    protected Node binary(String operator, Node left, Node right) {
        if ((operator.equals("+") || operator.equals("-"))
                && Node.unlocated(right) instanceof Node.Apply product
                && product.function().equals("*")) {
            for (int side = 0; side < 2; side++) {
                if (Node.unlocated(product.operands().get(side)) instanceof Node.Literal literal
                        && literal.value() instanceof Interval interval
                        && (interval.months() == 0) != (interval.calendarDays() == 0)
                        && interval.time().isZero()) {
                    long size = interval.months() + interval.calendarDays();
                    return Node.Apply.of(
                            interval.months() != 0 ? "add_months" : "add_calendar_days",
                            left,
                            product.operands()
                                    .get(1 - side)
                                    .times(new Node.Literal(operator.equals("+") ? size : -size)));
                }
            }
        }
        return super.binary(operator, left, right);
    }

    @Override
    protected Node named() {
        Token second = tokens.peek(1);
        if (tokens.peek().type() == Token.Type.PARAMETER) {
            return parameters.valueOf(tokens.next());
        } else if (SqlInterval.comesNext(tokens)) {
            return SqlInterval.read(this);
        } else if (ColumnPattern.comesNext(tokens)) {
            return eachColumn.apply(ColumnPattern.read(this));
        } else if (tokens.accept("[") || (seesArray() && tokens.accept("array", "["))) {
            List<Node> elements = tokens.sees("]") ? List.of() : tokens.list(this::expression);
            tokens.expect("]");
            return new Node.Apply("list_value", elements);
        }
        if (second.type() == Token.Type.STRING
                && Stream.of("date", "time", "timestamp", "timestamptz").anyMatch(tokens::sees)) {
            String type = tokens.next().text();
            return new Node.Cast(new Node.Literal(tokens.next().text()), type, false);
        }
        if (tokens.sees("timestamp", "with") || tokens.sees("timestamp", "without")) {
            String type = typeName();
            if (tokens.peek().type() != Token.Type.STRING) {
                throw tokens.expected("a timestamp in single quotes");
            }
            return new Node.Cast(new Node.Literal(tokens.next().text()), type, false);
        }
        Token name = name("an expression");
        if (name.type() == Token.Type.WORD && tokens.accept("(")) {
            return name.is("cast") || name.is("try_cast") ? cast(name.is("try_cast")) : call(name);
        }
        if (tokens.accept(".")) {
            qualifiers.add(name);
            return column(label("a column name"));
        }
        return column(name);
    }

    /** With one whole number in the brackets, that is an element of the column named {@code array}. */
    private boolean seesArray() {
        return tokens.sees("array", "[")
                && !(tokens.peek(2).type() == Token.Type.NUMBER
                        && tokens.peek(3).is("]"));
    }

    static Node.ColumnRef column(Token name) {
        return new Node.ColumnRef(name.text(), name.type() == Token.Type.QUOTED_NAME);
    }

    /** A name where a keyword could mean nothing else. */
    Token label(String what) {
        return tokens.peek().type() == Token.Type.WORD ? tokens.next() : name(what);
    }

    private Node cast(boolean orNull) {
        Node operand = expression();
        tokens.expect("as");
        String type = typeName();
        tokens.expect(")");
        return new Node.Cast(operand, type, orNull);
    }

    private Node call(Token name) {
        CallSpec call = new SqlCall(this, name).read();
        if (!tokens.accept("over")) {
            return call.isPlain() ? new Node.Apply(call.function(), call.arguments()) : new Node.Aggregated(call);
        }
        Definition over = tokens.sees("(") ? definition() : lookUp(name("a window"));
        return new Node.Over(call, over.window, over.frame);
    }

    /** Reads the definitions of a {@code WINDOW} clause, each of which may build on earlier ones. */
    void defineWindows() {
        do {
            Token name = name("a window's name");
            tokens.expect("as");
            if (windows.put(name.folded(), definition()) != null) {
                throw name.refusal("the window \"" + name.text() + "\" is defined twice");
            }
        } while (tokens.accept(","));
    }

    private Definition lookUp(Token name) {
        Definition found = windows.get(name.folded());
        if (found == null) {
            throw name.refusal("unknown window \"" + name.text() + "\"" + Spelling.hint(name.text(), windows.keySet()));
        }
        return found;
    }

    private Definition definition() {
        tokens.expect("(");
        boolean refines = seesName()
                && Stream.of("partition", "order", "rows", "range", "groups").noneMatch(tokens::sees);
        Definition base = refines ? lookUp(tokens.next()) : new Definition((WindowSpec) Window.all(), null);
        List<Node> partition = base.window.partitionKeys();
        if (startsClause("partition", partition)) {
            partition = keys(this::expression);
        }
        List<SortSpec> order = base.window.sortKeys();
        if (startsClause("order", order)) {
            order = tokens.list(() -> sortKey(expression()));
        }
        FrameSpec frame = frame();
        tokens.expect(")");
        boolean sameKeys = partition.size() + order.size()
                == base.window.partitionKeys().size() + base.window.sortKeys().size();
        return new Definition(
                sameKeys ? base.window : new WindowSpec(partition, order), frame == null ? base.frame : frame);
    }

    /** A list of keys, perhaps written as a row: {@code (a, b)}. */
    List<Node> keys(Supplier<Node> key) {
        boolean isRow = seesRow() && tokens.accept("(");
        List<Node> keys = tokens.list(key);
        if (isRow) {
            tokens.expect(")");
        }
        return keys;
    }

    boolean seesRow() {
        int depth = tokens.sees("(") ? 1 : 0;
        for (int ahead = 1; depth > 0 && tokens.peek(ahead).type() != Token.Type.END; ahead++) {
            Token token = tokens.peek(ahead);
            if (depth == 1 && token.is(",")) {
                return true;
            }
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        return false;
    }

    private boolean startsClause(String keyword, List<?> inherited) {
        if (!tokens.sees(keyword)) {
            return false;
        }
        if (!inherited.isEmpty()) {
            throw tokens.peek()
                    .refusal(
                            "the window that this one refines has its own " + keyword.toUpperCase(Locale.ROOT) + " BY");
        }
        tokens.expect(keyword, "by");
        return true;
    }
}
