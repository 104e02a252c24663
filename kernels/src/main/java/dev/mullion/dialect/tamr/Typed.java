package dev.mullion.dialect.tamr;

import dev.mullion.dialect.common.Family;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node;
import java.util.List;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** A translated expression with its type. */
record Typed(Node node, Field field) {
    Family family() {
        return Family.of(field);
    }

    /** Whether this is one of Tamr's 32-bit integers, as which the narrower ones count too. */
    boolean isInt() {
        return field.getType() instanceof ArrowType.Int integer
                && integer.getBitWidth() <= (integer.getIsSigned() ? 32 : 16);
    }

    /** The node, if the test holds for its type. */
    Node as(Predicate<Family> test, String function, String wanted) {
        if (family() != Family.NULL && !test.test(family())) {
            throw new RequestException(function + " needs " + wanted + ", not " + family());
        }
        return node;
    }

    Node number(String function) {
        return as(Family::isNumber, function, "a number");
    }

    static void expectCount(String function, List<Typed> arguments, int count) {
        if (arguments.size() != count) {
            throw new RequestException(function + " takes " + count + (count == 1 ? " argument" : " arguments")
                    + ", not " + arguments.size());
        }
    }
}
