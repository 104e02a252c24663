package dev.mullion.dialect.ggaction;

import dev.mullion.dialect.common.Name;
import dev.mullion.dialect.common.Nodes;
import dev.mullion.dialect.json.Json;
import dev.mullion.model.tree.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The JavaScript classes of ggaction's errors, which serve as codes, and the checks on data that raise them. */
final class Errors {
    static final String PLAIN = "Error";
    static final String TYPE = "TypeError";
    static final String RANGE = "RangeError";

    private Errors() {}

    /** The value, with a failure on each row where it is NaN or infinite. */
    static Node finite(Node value, String rule, String code) {
        return Nodes.apply("require_finite", value, Nodes.literal(rule), Nodes.literal(code));
    }

    /** The value, with a failure that quotes {@code shown} on each row where the condition is not true. */
    static Node require(Node value, Node condition, Node shown, String rule, String code) {
        return Nodes.apply("require", value, condition, shown, Nodes.literal(rule), Nodes.literal(code));
    }

    /** Refuses all but an object, and then any other key. */
    static void allowOnly(Json object, String... keys) {
        object.coded(TYPE).object().coded(PLAIN).allowOnly(List.of(keys));
    }

    static void refuseRepeats(List<Name> names, String what) {
        Set<String> seen = new HashSet<>();
        for (Name name : names) {
            if (!seen.add(name.text())) {
                throw name.refusal("the " + what + " " + name + " is used twice", PLAIN);
            }
        }
    }
}
