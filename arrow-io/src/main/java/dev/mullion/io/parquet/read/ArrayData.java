package dev.mullion.io.parquet.read;

import dev.mullion.model.DataException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of an Arrow array, which an {@link Arena} owns.
 *
 * @param dictionary the values that replace those of its dictionary, if any do
 */
record ArrayData(
        int length,
        int nulls,
        List<Bytes> buffers,
        List<ArrayData> children,
        @Nullable ArrayData dictionary) {
    static ArrayData of(Validity validity, List<Bytes> others, List<ArrayData> children) {
        List<Bytes> buffers = new ArrayList<>(others);
        buffers.add(0, validity.bits());
        return new ArrayData(validity.length(), validity.nulls(), buffers, children, null);
    }

    ArrayData withDictionary(@Nullable ArrayData values) {
        return new ArrayData(length, nulls, buffers, children, values);
    }

    /** Shares the buffers with an empty vector. */
    void load(Field field, FieldVector target, DictionaryProvider dictionaries) {
        FieldVector vector =
                target instanceof ExtensionTypeVector<?> extension ? extension.getUnderlyingVector() : target;
        List<FieldVector> members = vector.getChildrenFromFields();
        if (members.size() < children.size()) {
            throw new DataException(
                    "column \"" + field.getName() + "\" has members of the same name, which Arrow Java keeps"
                            + " only under -Darrow.struct.conflict.policy=CONFLICT_APPEND");
        }
        for (int i = 0; i < children.size(); i++) {
            children.get(i).load(field.getChildren().get(i), members.get(i), dictionaries);
        }
        if (dictionary != null) {
            FieldVector values =
                    dictionaries.lookup(field.getDictionary().getId()).getVector();
            values.clear();
            dictionary.load(values.getField(), values, dictionaries);
        }
        List<ArrowBuf> contents = new ArrayList<>();
        for (Bytes buffer : buffers) {
            contents.add(buffer.content());
        }
        vector.loadFieldBuffers(new ArrowFieldNode(length, nulls), contents);
    }
}
