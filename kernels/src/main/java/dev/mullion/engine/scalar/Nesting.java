package dev.mullion.engine.scalar;

import dev.mullion.engine.column.ColumnKernel;
import dev.mullion.engine.column.take.ListColumn;
import dev.mullion.engine.column.take.Reshape;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.cast.CommonType;
import dev.mullion.engine.scalar.logic.Comparisons;
import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The functions that build structs and lists, and reach into them. */
public final class Nesting {
    private static final String MEMBER = "struct_extract";
    private static final String ELEMENT = "list_extract";
    private static final String SIZE = "list_size";

    private Nesting() {}

    public static BoundExpr columnwise(String name, ValueType type, List<BoundExpr> operands, ColumnKernel kernel) {
        return new BoundExpr(new Operation.Columnwise(name, kernel), operands, type);
    }

    /** Constant names and values in turn. */
    static BoundExpr struct(List<BoundExpr> given) {
        if (given.size() % 2 == 1) {
            throw new RequestException("named_struct needs names and values in pairs");
        }
        List<BoundExpr> members = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (int k = 0; k < given.size(); k += 2) {
            BoundExpr value = given.get(k + 1);
            BoundExpr member = value.kind() == Kind.OPAQUE
                    ? value
                    : Casts.to(value, value.type().decoded());
            members.add(member);
            fields.add(member.type().toField(Constants.text("named_struct", given.get(k))));
        }
        Field field = new Field("", FieldType.nullable(ArrowType.Struct.INSTANCE), fields);
        return columnwise(
                "named_struct",
                ValueType.of(field, null),
                members,
                (in, batches, context) -> Reshape.struct(field, in, batches, context));
    }

    static BoundExpr member(List<BoundExpr> operands) {
        BoundExpr struct = operands.get(0);
        String name = Constants.text(MEMBER, operands.get(1));
        if (!(struct.type().arrow() instanceof ArrowType.Struct)
                || struct.type().dictionary() != null) {
            throw new RequestException("only a struct can have the field \"" + name + "\", not " + struct.type());
        }
        List<String> names = struct.type().field().getChildren().stream()
                .map(child -> Objects.requireNonNullElse(child.getName(), ""))
                .toList();
        int index = names.indexOf(name);
        if (index < 0) {
            throw new RequestException("unknown struct field \"" + name + "\"" + Spelling.hint(name, names));
        }
        return columnwise(
                MEMBER + "[" + index + "]",
                childType(struct, index),
                List.of(struct),
                (in, batches, context) -> Reshape.member(in.get(0), index, context));
    }

    static BoundExpr list(List<BoundExpr> given) {
        ValueType element = CommonType.of(given);
        return list(
                ValueType.listOf(element),
                given.stream().map(expr -> Casts.to(expr, element)).toList());
    }

    private static BoundExpr list(ValueType type, List<BoundExpr> elements) {
        return columnwise(
                "list_value",
                type,
                elements,
                (in, batches, context) -> Reshape.list(type.field(), in, batches, context));
    }

    /** An element by its constant position from 1. */
    static BoundExpr element(List<BoundExpr> operands) {
        BoundExpr list = operands.get(0);
        ValueType type = elementType(ELEMENT, list);
        if (!(Constants.valueOf(operands.get(1)) instanceof Long position) || position < 1) {
            throw new RequestException("list_extract needs a constant position of at least 1");
        }
        return columnwise(ELEMENT + "[" + position + "]", type, List.of(list), (in, batches, context) -> {
            try (ListColumn lists = new ListColumn(in.get(0))) {
                return lists.element(position - 1, context);
            }
        });
    }

    /** The types whose values an expression takes out of nested ones, or reads inside them. Moving or counting does neither. */
    public static List<ValueType> typesReadInside(BoundExpr expr) {
        if (!(expr.operation() instanceof Operation.Columnwise operation)
                || expr.kind() == Kind.OPAQUE
                || operation.name().equals(SIZE)) {
            return List.of();
        }
        return operation.name().startsWith(MEMBER) || operation.name().startsWith(ELEMENT)
                ? List.of(expr.type())
                : expr.operands().stream().map(BoundExpr::type).toList();
    }

    static BoundExpr size(BoundExpr list) {
        elementType(SIZE, list);
        return reduce(SIZE, ValueType.INT64, list, (elements, size, out, row) -> out.values()[row] = size);
    }

    public static BoundExpr reduce(String name, ValueType type, BoundExpr list, ListColumn.Reducer reducer) {
        return columnwise(name, type, List.of(list), (in, batches, context) -> {
            try (ListColumn lists = new ListColumn(in.get(0))) {
                return lists.reduce(type, reducer, context);
            }
        });
    }

    /** An index from 1, and the nested values that it chooses between. A null or an empty list fits any list type. */
    static BoundExpr choose(List<BoundExpr> operands) {
        List<BoundExpr> given = operands.subList(1, operands.size());
        ValueType type = given.stream()
                .filter(expr -> expr.kind() != Kind.NULL)
                .min(Comparator.comparing(Nesting::isEmptyList))
                .orElse(given.get(0))
                .type();
        List<BoundExpr> choices = new ArrayList<>();
        List<BoundExpr> renumbered = new ArrayList<>(List.of(Constants.of(null)));
        for (int k = 0; k < given.size(); k++) {
            BoundExpr choice = given.get(k);
            if (choice.kind() != Kind.NULL) {
                choices.add(
                        isEmptyList(choice) && type.arrow() instanceof ArrowType.List ? list(type, List.of()) : choice);
                BoundExpr isChosen =
                        Comparisons.bind(Comparisons.EQUAL, List.of(operands.get(0), Constants.of(k + 1L)));
                renumbered.addAll(renumbered.size() - 1, List.of(isChosen, Constants.of((long) choices.size())));
            }
        }
        if (type.kind() != Kind.OPAQUE
                || type.dictionary() != null
                || choices.stream().anyMatch(choice -> !choice.type().toString().equals(type.toString()))) {
            throw Kernels.wrongTypes("choose", "nested values of one type", given);
        }
        choices.add(0, Scalars.apply("case", renumbered));
        return columnwise(
                "choose",
                type,
                choices,
                (in, batches, context) -> Reshape.choose(in.get(0), in.subList(1, in.size()), context));
    }

    private static boolean isEmptyList(BoundExpr expr) {
        return Lists.elementsOf(expr).filter(List::isEmpty).isPresent();
    }

    public static ValueType elementType(String function, BoundExpr list) {
        if (!ListColumn.isList(list.type())) {
            throw Kernels.wrongTypes(function, "a list", List.of(list));
        }
        return childType(list, 0);
    }

    private static ValueType childType(BoundExpr parent, int index) {
        return typeOfChild(parent.type().field().getChildren().get(index));
    }

    public static ValueType typeOfChild(Field child) {
        if (child.getDictionary() != null) {
            throw new RequestException("the nested field \"" + child.getName()
                    + "\" is dictionary-encoded; decode it, or make it a column of its own");
        }
        return ValueType.of(child, null);
    }
}
