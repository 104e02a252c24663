package dev.mullion.dialect.tamr;

import dev.mullion.dialect.sql.Token;
import dev.mullion.dialect.sql.Tokens;
import dev.mullion.model.tree.Bound;
import dev.mullion.model.tree.FrameSpec;
import dev.mullion.model.tree.Item;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Query;
import dev.mullion.model.tree.SortSpec;
import dev.mullion.model.tree.Step;
import dev.mullion.model.tree.WindowSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a script of {@code WINDOW} statements. Punctuation is as loose as in Tamr's own examples. */
public final class TamrParser {
    private final Tokens tokens;
    private final TamrExpressions expressions;
    private int outputs;

    private TamrParser(String script) {
        tokens = new Tokens(script, "//");
        expressions = new TamrExpressions(tokens);
    }

    public static Query parse(String script) {
        TamrParser parser = new TamrParser(script);
        List<Step> statements = new ArrayList<>();
        do {
            statements.add(parser.statement());
        } while (!parser.tokens.atEnd());
        return new Query(statements);
    }

    private Statement statement() {
        tokens.expect("window");
        List<Item.Named> items = items();
        tokens.expect("by");
        List<Node> partition = tokens.list(() -> {
            Token name = expressions.name("an attribute to partition by");
            return name.locate(new Node.ColumnRef(name.text(), true));
        });
        List<SortSpec> order = new ArrayList<>();
        if (tokens.accept("order")) {
            tokens.expect("by");
            do {
                order.add(expressions.sortKey(expressions.expression()));
            } while (tokens.accept(",") || (expressions.seesName() && !tokens.sees("groups")));
        }
        FrameSpec frame = frame(order.size());
        if (!tokens.accept(";") && !tokens.atEnd() && !tokens.sees("window")) {
            throw tokens.expected("\";\"");
        }
        return new Statement(items, new WindowSpec(partition, order), frame);
    }

    private List<Item.Named> items() {
        Map<String, Item.Named> items = new LinkedHashMap<>();
        do {
            Token first = tokens.peek();
            Node value = expressions.expression();
            String name;
            if (tokens.accept("as")) {
                name = expressions.name("a name").text();
            } else if (Node.unlocated(value) instanceof Node.ColumnRef attribute) {
                name = attribute.name();
            } else {
                throw tokens.expected("AS and a name for the computed item");
            }
            if (items.put(name, new Item.Named(value, name, true)) != null) {
                throw first.refusal("the output name \"" + name + "\" is used twice");
            }
            Limits.checkOutputs(++outputs);
        } while (tokens.accept(",") && !tokens.sees("by"));
        return List.copyOf(items.values());
    }

    private @Nullable FrameSpec frame(int sortKeys) {
        Token first = tokens.peek();
        FrameSpec frame = expressions.frame();
        if (frame == null) {
            return null;
        }
        if (frame.unit() == FrameSpec.Unit.GROUPS || frame.exclusion() != FrameSpec.Exclusion.NO_OTHERS) {
            throw first.refusal("a Tamr frame is ROWS or RANGE, without EXCLUDE");
        }
        if (frame.unit() == FrameSpec.Unit.RANGE && sortKeys != 1) {
            throw first.refusal("RANGE needs exactly one ORDER BY key, not " + sortKeys);
        }
        long start = offset(frame.start(), first);
        long end = offset(frame.end(), first);
        if (frame.end().kind().compareTo(frame.start().kind()) < 0
                || (frame.end().kind() == frame.start().kind() && end < start)) {
            throw first.refusal("a frame that starts at " + words(frame.start(), start) + " cannot end at "
                    + words(frame.end(), end));
        }
        return frame;
    }

    /** A bound's signed distance; 0 for one that has none. */
    private static long offset(Bound bound, Token frame) {
        long size = bound.offset() == null
                ? 0
                : TamrExpressions.wholeNumber(bound.offset()).orElse(-1);
        if (size < 0) {
            throw frame.refusal("a frame's bound must be a whole number that is not negative");
        }
        return bound.kind() == Bound.Kind.PRECEDING ? -size : size;
    }

    private static String words(Bound bound, long offset) {
        return (bound.offset() == null ? "" : Math.abs(offset) + " ")
                + bound.kind().name().replace('_', ' ');
    }
}
