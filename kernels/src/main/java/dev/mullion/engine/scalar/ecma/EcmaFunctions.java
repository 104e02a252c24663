package dev.mullion.engine.scalar.ecma;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.Values;
import dev.mullion.model.RequestException;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds {@code ecma('name', operand, ...)}. The operands are float64 or text, and a null among them gives null. */
public final class EcmaFunctions {
    private EcmaFunctions() {}

    /** The operands of one row. */
    private record Row(Lane[] lanes, int index) {
        double number(int operand) {
            return Lane.toDouble(lanes[operand].values()[index]);
        }

        String text(int operand) {
            return Values.text(lanes[operand], index);
        }
    }

    public static BoundExpr bind(List<BoundExpr> given) {
        String name = Constants.text("ecma", given.get(0));
        Call call = new Call(name, given.subList(1, given.size()));
        return switch (name) {
            case "/", "min", "max", "hypot", "pow", "&", "|", "^", "<<", ">>", ">>>" ->
                Kernels.strict("ecma " + name, ValueType.FLOAT64, call.operands("nn"), EcmaMath.of(name));
            case "round", "timeClip" ->
                Kernels.strict("ecma " + name, ValueType.FLOAT64, call.operands("n"), EcmaMath.of(name));
            case "toString" -> call.text("n", row -> NumberText.write(row.number(0)));
            case "format" -> {
                DoubleFunction<String> format = NumberText.format(call.pattern());
                yield call.text("nt", row -> format.apply(row.number(0)));
            }
            case "parseFloat" -> call.number("t", row -> NumberText.parseFloat(row.text(0)));
            case "parseInt" -> call.number("tn", row -> NumberText.parseInt(row.text(0), row.number(1)));
            case "length" -> call.number("t", row -> row.text(0).length());
            case "trim" -> call.text("t", row -> EcmaStrings.trim(row.text(0)));
            case "indexof" -> call.number("ttn", row -> row.text(0).indexOf(row.text(1), (int) row.number(2)));
            case "lastindexof" -> call.number("tt", row -> row.text(0).lastIndexOf(row.text(1)));
            case "substring" ->
                call.text("tnn", row -> EcmaStrings.substring(row.text(0), row.number(1), row.number(2)));
            case "slice" -> call.text("tnn", row -> EcmaStrings.slice(row.text(0), row.number(1), row.number(2)));
            case "split" -> call.text("ttn", row -> EcmaStrings.part(row.text(0), row.text(1), (int) row.number(2)));
            case "replace" -> call.text("ttt", row -> EcmaStrings.replace(row.text(0), row.text(1), row.text(2)));
            case "pad" ->
                call.text("tntt", row -> EcmaStrings.pad(row.text(0), row.number(1), row.text(2), row.text(3)));
            case "truncate" ->
                call.text("tntt", row -> EcmaStrings.truncate(row.text(0), row.number(1), row.text(2), row.text(3)));
            case "utc" ->
                call.number(
                        "nnnnnnn",
                        row -> EcmaDates.utc(
                                row.number(0),
                                row.number(1),
                                row.number(2),
                                row.number(3),
                                row.number(4),
                                row.number(5),
                                row.number(6)));
            case "parseDate" -> call.number("t", row -> EcmaDates.parse(row.text(0)));
            case "timeParse" -> {
                ToDoubleFunction<String> parser = EcmaDates.parser(call.pattern());
                yield call.number("tt", row -> parser.applyAsDouble(row.text(0)));
            }
            default -> throw new RequestException("ecma has no function \"" + name + "\"");
        };
    }

    /** A signature has a letter for each operand: n for a number, t for text. */
    private record Call(String name, List<BoundExpr> given) {
        List<BoundExpr> operands(String signature) {
            if (given.size() != signature.length()) {
                throw new RequestException(name + " takes " + signature.length() + " operands, not " + given.size());
            }
            return IntStream.range(0, given.size())
                    .mapToObj(k -> Casts.asLanesOf(
                            given.get(k), signature.charAt(k) == 'n' ? ValueType.FLOAT64 : ValueType.TEXT))
                    .toList();
        }

        String pattern() {
            return Constants.text(name, given.get(given.size() - 1));
        }

        BoundExpr number(String signature, ToDoubleFunction<Row> function) {
            return Kernels.rowwise(
                    "ecma " + name,
                    ValueType.FLOAT64,
                    operands(signature),
                    (in, row, out) -> out.values()[row] = Lane.toBits(function.applyAsDouble(new Row(in, row))));
        }

        BoundExpr text(String signature, Function<Row, @Nullable String> function) {
            return Kernels.rowwise("ecma " + name, ValueType.TEXT, operands(signature), (in, row, out) -> {
                String text = function.apply(new Row(in, row));
                Values.setText(text == null ? "" : text, out, row);
                out.valid()[row] = (byte) (text == null ? 0 : 1);
            });
        }
    }
}
