package dev.mullion.io.parquet.read;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** A column, or a part of a nested one: its Arrow field, and the levels by which Parquet stores its shape. */
sealed interface Node {
    /** As in a stored Arrow schema: a dictionary column has the type of its values. */
    Field field();

    /** The least definition level at which it is not null. */
    int definition();

    /** The number of lists around it, and so the greatest repetition level that starts a new value of it. */
    int repetition();

    /** In the order of their column chunks. */
    List<Leaf> leaves();

    /** A primitive. Its index is the position of its chunk in each row group. */
    record Leaf(Field field, int definition, int repetition, int index, String path, SchemaElement element)
            implements Node {
        @Override
        public List<Leaf> leaves() {
            return List.of(this);
        }

        /** The same values as a dictionary column. */
        Leaf indexed() {
            DictionaryEncoding encoding = new DictionaryEncoding(index, false, new ArrowType.Int(32, true));
            FieldType type = new FieldType(field.isNullable(), field.getType(), encoding, field.getMetadata());
            return new Leaf(new Field(field.getName(), type, List.of()), definition, repetition, index, path, element);
        }

        Type physicalType() {
            return element.type;
        }

        /** The bytes of a value in {@link Values}. */
        int width() {
            return switch (element.type) {
                case BOOLEAN -> 1;
                case INT32, FLOAT -> 4;
                case INT64, DOUBLE -> 8;
                case INT96 -> 12;
                case FIXED_LEN_BYTE_ARRAY -> element.type_length;
                case BYTE_ARRAY -> Values.VARIABLE;
            };
        }
    }

    record Struct(Field field, int definition, int repetition, List<Node> members) implements Node {
        @Override
        public List<Leaf> leaves() {
            List<Leaf> leaves = new ArrayList<>();
            for (Node member : members) {
                leaves.addAll(member.leaves());
            }
            return leaves;
        }
    }

    /** A list or a map. It has elements at any definition level above its own. */
    record Repeated(Field field, int definition, int repetition, Node element) implements Node {
        @Override
        public List<Leaf> leaves() {
            return element.leaves();
        }
    }
}
