package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.apply;
import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node;
import java.util.List;

/** The arguments of one call in an expression, which are translated as they are asked for. */
record Arguments(String function, List<Expression> written, Translation translation) {
    int size() {
        return written.size();
    }

    Operand get(int index) {
        return translation.operand(written.get(index));
    }

    List<Operand> all() {
        return written.stream().map(translation::operand).toList();
    }

    Node number(int index) {
        return get(index).number();
    }

    Node number(int index, double absent) {
        return index < size() ? number(index) : literal(absent);
    }

    Node text(int index) {
        return get(index).text();
    }

    /** Null counts as left out. */
    Node text(int index, String absent) {
        return index < size() ? apply("coalesce", get(index).textOrNull(), literal(absent)) : literal(absent);
    }

    String constantText(int index) {
        if (written.get(index) instanceof Expression.Constant constant && constant.value() instanceof String text) {
            return text;
        }
        throw refusal(index, "constant text");
    }

    boolean isArray(int index) {
        return written.get(index) instanceof Expression.Array;
    }

    List<Operand> array(int index) {
        if (written.get(index) instanceof Expression.Array array) {
            return array.elements().stream().map(translation::operand).toList();
        }
        throw refusal(index, "an array that is written out");
    }

    RequestException refusal(int index, String wanted) {
        return new RequestException(function + " needs " + wanted + " as argument " + (index + 1));
    }
}
