package dev.mullion.dialect.vega;

import static dev.mullion.dialect.common.Nodes.literal;

import dev.mullion.dialect.common.Family;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Limits;
import dev.mullion.model.tree.Node;
import dev.mullion.model.tree.Step;
import java.util.IdentityHashMap;
import java.util.function.Function;

/** Writes one expression as nodes, for the columns that reach it. */
final class Translation {
    private final Step.Scope input;
    private final IdentityHashMap<Expression, Operand> done = new IdentityHashMap<>();
    private int depth;

    private Translation(Step.Scope input) {
        this.input = input;
    }

    /** One form of the expression's value. Errors in it name the place. */
    static Node of(Expression expression, Function<Operand, Node> form, Step.Scope input, String place) {
        try {
            return new Node.Located(form.apply(new Translation(input).operand(expression)), place);
        } catch (RequestException e) {
            throw e.place().isPresent() ? e : new RequestException(e.reason(), place, null);
        }
    }

    Operand operand(Expression expression) {
        Operand operand = done.get(expression);
        if (operand == null) {
            Limits.checkNesting(++depth);
            operand = translate(expression);
            depth--;
            done.put(expression, operand);
        }
        return operand;
    }

    private Operand translate(Expression expression) {
        if (expression instanceof Expression.Constant constant) {
            return Operand.ofConstant(constant.value());
        } else if (expression instanceof Expression.Column column) {
            return stored(new Node.ColumnRef(column.name(), true));
        } else if (expression instanceof Expression.Member member) {
            return member(member.owner(), member.key());
        } else if (expression instanceof Expression.Call call) {
            return Library.translate(new Arguments(call.function(), call.arguments(), this));
        } else if (expression instanceof Expression.Floor floor) {
            return Operand.ofNumber(floor.unit().start(operand(floor.time()), 0));
        } else if (expression instanceof Expression.Chain chain) {
            Operand result = operand(chain.operands().get(0));
            for (int k = 0; k < chain.operators().size(); k++) {
                result = Operators.binary(
                        result,
                        chain.operators().get(k),
                        operand(chain.operands().get(k + 1)));
            }
            return result;
        }
        throw new RequestException(
                expression instanceof Expression.Array
                        ? "an array is supported only in indexof, inrange and length, and with a constant index"
                        : expression instanceof Expression.Regex
                                ? "a regular expression is supported only in test and replace"
                                : "an object is supported only with a constant key");
    }

    private Operand member(Expression owner, String key) {
        if (owner instanceof Expression.Call call && call.function().equals("split") && FieldPath.isPosition(key)) {
            Node part = Operand.ecma(
                    "split",
                    operand(call.arguments().get(0)).text(),
                    operand(call.arguments().get(1)).text(),
                    literal(Double.parseDouble(key)));
            return new Operand(part, Family.TEXT, true);
        }
        if (key.equals("length")
                && (owner instanceof Expression.Array || operand(owner).family() != Family.OTHER)) {
            return operand(Expression.call("length", owner));
        }
        return stored(FieldPath.member(operand(owner).node(), key, input));
    }

    private Operand stored(Node node) {
        return new Operand(node, Family.of(input.typeOf(node)), true);
    }
}
