package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.model.Call;
import dev.mullion.model.Expr;
import dev.mullion.model.Frame;
import dev.mullion.model.FunctionInfo;
import dev.mullion.model.Functions;
import dev.mullion.model.Window;
import dev.mullion.testing.Tables;
import dev.mullion.testing.TestTable;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every window function has a method in {@link Functions}, which means what its SQL does. */
class TypedFunctionsTest {
    private static final TestTable TABLE = Tables.of(
                    "t timestamp[s]",
                    "2024-01-03T00:00",
                    "2024-01-01T00:00",
                    "2024-01-02T00:00",
                    "2024-01-06T00:00",
                    "2024-01-05T00:00",
                    "2024-01-09T00:00")
            .with("x int32", 5, 9, null, 9, 2, 4)
            .with("y float64", 1.5, 7, 3, -2, 0.25, 8)
            .with("b bool", false, true, true, null, true, false);
    private static final Window BY_TIME = Window.all().orderBy("t");

    static Stream<Method> methods() {
        return Stream.of(Functions.class.getMethods())
                .filter(method -> method.getReturnType() == Call.class
                        && !method.getName().equals("call"));
    }

    private static String sqlName(Method method) {
        return method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }

    /** Whether a parameter is the offset or the n. */
    private static boolean isOffset(Method method, int index) {
        return index == 1 && sqlName(method).matches("lag|lead|nth_value");
    }

    @Test
    void noFunctionLacksAMethod() {
        assertThat(methods().map(TypedFunctionsTest::sqlName))
                .hasSameElementsAs(
                        Mullion.functions().stream().map(FunctionInfo::name).toList());
    }

    @ParameterizedTest
    @MethodSource("methods")
    void meansWhatItsSqlDoes(Method method) throws Exception {
        Iterator<String> columns = (sqlName(method).matches("bool_.*|count_if|.*_true_event")
                        ? List.of("b")
                        : List.of("x", "y"))
                .iterator();
        List<Object> arguments = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            if (type == Duration.class) {
                arguments.add(Duration.ofDays(2));
                texts.add("INTERVAL 2 DAY");
            } else if (type == double[].class) {
                arguments.add(new double[] {0.3, 1});
                texts.add("[0.3, 1]");
            } else if (type == Expr.class && sqlName(method).equals("string_agg")) {
                arguments.add(Functions.lit("; "));
                texts.add("'; '");
            } else if (type == Expr.class && isOffset(method, arguments.size())) {
                arguments.add(Functions.col("x"));
                texts.add("x");
            } else {
                Object value = type == long.class ? (Object) 2L : type == double.class ? (Object) 0.3 : columns.next();
                arguments.add(type == Expr.class ? Functions.col((String) value) : value);
                texts.add(value.toString());
            }
        }
        Call call = (Call) method.invoke(null, arguments.toArray());
        assertThat(TABLE.apply(WindowPlan.of(call.over(BY_TIME).as("r"))))
                .isEqualTo(TABLE.sql(sqlName(method) + "(" + String.join(", ", texts) + ") OVER (ORDER BY t) AS r"));
    }

    @Test
    void aMinimumCountHoldsForListsAndDistinctValues() {
        Frame pair = Frame.rows(-1, 0);
        TestTable result = Tables.of("x int32", 1, 2, 2)
                .apply(WindowPlan.of(
                        Functions.list("x").minCount(2).over(Window.all(), pair).as("list"),
                        Functions.count("x")
                                .distinct()
                                .minCount(2)
                                .over(Window.all(), pair)
                                .as("count"),
                        Functions.sum("x")
                                .distinct()
                                .minCount(2)
                                .over(Window.all(), pair)
                                .as("sum")));
        assertThat(result.values("list")).containsExactly(null, List.of(1L, 2L), List.of(2L, 2L));
        assertThat(result.values("count")).containsExactly(null, 2L, null);
        assertThat(result.values("sum")).containsExactly(null, 3L, null);
    }
}
