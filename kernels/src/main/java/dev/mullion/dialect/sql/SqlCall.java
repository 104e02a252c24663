package dev.mullion.dialect.sql;

import dev.mullion.model.tree.CallSpec;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.SortSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads one call, from after its opening parenthesis up to its {@code OVER}. */
final class SqlCall {
    /** The functions whose first argument is a unit of time when they have so many, which then needs no quotes. */
    private static final Map<String, Integer> TAKE_A_UNIT = Map.ofEntries(
            Map.entry("date_diff", 3),
            Map.entry("datediff", 3),
            Map.entry("timestampdiff", 3),
            Map.entry("date_sub", 3),
            Map.entry("datesub", 3),
            Map.entry("date_add", 3),
            Map.entry("dateadd", 3),
            Map.entry("timestampadd", 3),
            Map.entry("date_trunc", 2),
            Map.entry("datetrunc", 2),
            Map.entry("date_part", 2),
            Map.entry("datepart", 2));

    private final SqlExpressions expressions;
    private final Tokens tokens;
    private final Token name;
    private final List<Node> arguments = new ArrayList<>();
    private final Map<String, Node> options = new TreeMap<>();
    private String function;
    private List<SortSpec> order = List.of();
    private boolean ignoresNulls;
    private long minCount;

    SqlCall(SqlExpressions expressions, Token name) {
        this.expressions = expressions;
        this.tokens = expressions.tokens;
        this.name = name;
        function = name.folded();
    }

    CallSpec read() {
        boolean distinct = tokens.accept("distinct");
        if (distinct && expressions.seesRow()) {
            arguments.add(readRow());
        } else {
            readArguments();
        }
        readNullTreatment();
        if (tokens.accept("order", "by")) {
            order = sortKeys();
        }
        readNullTreatment();
        tokens.expect(")");
        readTrailingNullTreatment();
        if (tokens.sees("within", "group")) {
            readWithinGroup();
        }
        Node filter = null;
        if (tokens.accept("filter", "(")) {
            tokens.accept("where");
            filter = expressions.expression();
            tokens.expect(")");
        }
        readTrailingNullTreatment();
        return new CallSpec(function, arguments, options, order, filter, distinct, ignoresNulls, minCount, false);
    }

    /** {@code (a, b)} is a struct with the fields v1 and v2, and so is not null where they are. */
    private Node readRow() {
        List<Node> fields = new ArrayList<>();
        for (Node value : expressions.keys(expressions::expression)) {
            fields.add(new Node.Literal("v" + (fields.size() / 2 + 1)));
            fields.add(value);
        }
        return new Node.Apply("named_struct", fields);
    }

    private void readArguments() {
        if (name.is("extract") && tokens.peek(1).is("from")) {
            arguments.add(new Node.Literal(tokens.next().text()));
            tokens.next();
            arguments.add(expressions.expression());
            return;
        }
        if (tokens.sees(")") || tokens.sees("order", "by") || (name.is("count") && tokens.accept("*"))) {
            return;
        }
        do {
            readArgument();
        } while (tokens.accept(",") || acceptsKeyword());
        if (arguments.size() == TAKE_A_UNIT.getOrDefault(function, -1)
                && Node.unlocated(arguments.get(0)) instanceof Node.ColumnRef word
                && !word.exact()) {
            arguments.set(0, new Node.Literal(word.name()));
        }
    }

    /** The standard's {@code position(a IN b)} and {@code substring(s FROM 2 FOR 3)} have keywords for commas. */
    private boolean acceptsKeyword() {
        return name.is("position")
                ? tokens.accept("in")
                : name.is("substring") && tokens.accept(arguments.size() == 1 ? "from" : "for");
    }

    private void readArgument() {
        if (tokens.peek().type() != Token.Type.WORD
                || !(tokens.peek(1).is(":=") || tokens.peek(1).is("=>"))) {
            if (!options.isEmpty() || minCount > 0) {
                throw tokens.peek().refusal("an argument without a name cannot follow one with a name");
            }
            arguments.add(
                    name.is("position") ? expressions.expression(ExpressionParser.CONCAT) : expressions.expression());
            return;
        }
        Token option = tokens.next();
        tokens.next();
        if (option.is("min_count")) {
            minCount = expressions
                    .constant(Long.class)
                    .filter(count -> count >= 0)
                    .orElseThrow(() -> option.refusal("min_count needs a whole number that is not negative"));
        } else if (options.put(option.folded(), expressions.expression()) != null) {
            throw option.refusal(function + " was given " + option.text() + " twice");
        }
    }

    private void readNullTreatment() {
        ignoresNulls |= !tokens.accept("respect", "nulls") && tokens.accept("ignore", "nulls");
    }

    /** In {@code lag(sum(x) IGNORE NULLS)} the words belong to the outer call. */
    private void readTrailingNullTreatment() {
        if (!tokens.peek(2).is(")") && !tokens.peek(2).is("order")) {
            readNullTreatment();
        }
    }

    private List<SortSpec> sortKeys() {
        return tokens.list(() -> expressions.sortKey(expressions.expression()));
    }

    /** The key is the value of a percentile or a mode, and the own order of any other aggregate. */
    private void readWithinGroup() {
        Token start = tokens.peek();
        tokens.expect("within", "group", "(", "order", "by");
        List<SortSpec> keys = sortKeys();
        tokens.expect(")");
        if (!order.isEmpty()) {
            throw start.refusal("a call cannot have both an ORDER BY of its own and WITHIN GROUP");
        }
        switch (function) {
            case "percentile_cont", "quantile_cont", "percentile_disc", "quantile_disc", "mode" -> {
                boolean isMode = function.equals("mode");
                if (keys.size() != 1 || arguments.size() != (isMode ? 0 : 1)) {
                    throw start.refusal(
                            "write " + function + (isMode ? "()" : "(fraction)") + " WITHIN GROUP (ORDER BY x)");
                }
                function = function.replace("percentile", "quantile");
                arguments.add(0, keys.get(0).key());
                if (keys.get(0).descending()) {
                    options.put("descending", new Node.Literal(true));
                }
            }
            case "rank", "dense_rank", "percent_rank", "cume_dist" ->
                throw start.refusal(
                        "there is no " + function + " of a hypothetical row; count the rows before it, as in"
                                + " 1 + count(*) FILTER (WHERE x < 3)");
            default -> order = keys;
        }
    }
}
