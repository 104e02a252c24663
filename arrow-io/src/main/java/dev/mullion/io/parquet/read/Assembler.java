package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.getInt;
import static org.apache.arrow.memory.util.MemoryUtil.putInt;

import dev.mullion.engine.column.layout.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/** Builds the Arrow array of a column from the levels and values of its leaves. */
final class Assembler {
    private Assembler() {}

    /** @param leaves the rows of each of the node's leaves, with levels as the node sees them */
    static ArrayData assemble(Node node, List<ChunkReader.Rows> leaves, Arena arena) {
        Validity validity = leaves.get(0).levels().validity(node, arena);
        if (node instanceof Node.Struct struct) {
            return struct(struct, validity, leaves, arena);
        } else if (node instanceof Node.Repeated list) {
            return list(list, validity, leaves, arena);
        }
        return leaf((Node.Leaf) node, validity, leaves.get(0), arena);
    }

    private static ArrayData leaf(Node.Leaf leaf, Validity validity, ChunkReader.Rows rows, Arena arena) {
        Damage.unless(
                validity.length() - validity.nulls() == rows.values().count(), "its levels do not match its values");
        DictionaryEncoding encoding = leaf.field().getDictionary();
        if (encoding == null) {
            return LeafArrays.of(leaf.field(), leaf.physicalType(), rows.values(), validity, arena);
        }
        ArrayData indices = LeafArrays.indices(encoding.getIndexType(), rows.values(), validity, arena);
        Values entries = rows.dictionary();
        return entries == null
                ? indices
                : indices.withDictionary(LeafArrays.of(
                        leaf.field(), leaf.physicalType(), entries, Validity.allValid(entries.count(), arena), arena));
    }

    private static ArrayData struct(Node.Struct struct, Validity validity, List<ChunkReader.Rows> leaves, Arena arena) {
        List<ArrayData> members = new ArrayList<>();
        int first = 0;
        for (Node member : struct.members()) {
            int end = first + member.leaves().size();
            ArrayData array = assemble(member, leaves.subList(first, end), arena);
            Damage.unless(array.length() == validity.length(), "its members differ in length");
            members.add(array);
            first = end;
        }
        return ArrayData.of(validity.of(struct.field(), arena), List.of(), members);
    }

    private static ArrayData list(Node.Repeated list, Validity validity, List<ChunkReader.Rows> leaves, Arena arena) {
        Bytes offsets = leaves.get(0).levels().offsets(list, validity.length(), arena);
        for (ChunkReader.Rows other : leaves.subList(1, leaves.size())) {
            Bytes theirs = other.levels().offsets(list, validity.length(), arena);
            Damage.unless(theirs.nio().equals(offsets.nio()), "its members disagree on their lists");
        }
        ArrowType type = Layout.storage(list.field());
        int padding = type instanceof ArrowType.FixedSizeList fixed ? checkedSize(fixed, offsets, validity) : 0;
        List<ChunkReader.Rows> elements = new ArrayList<>();
        for (ChunkReader.Rows rows : leaves) {
            Levels levels = rows.levels().elements(list, padding, arena);
            elements.add(new ChunkReader.Rows(levels, rows.values(), rows.dictionary()));
        }
        List<Bytes> buffers = switch (type.getTypeID()) {
            case FixedSizeList -> List.of();
            case LargeList -> List.of(LeafArrays.widen(offsets, arena));
            case ListView -> List.of(offsets, sizes(offsets, validity.length(), arena));
            case LargeListView ->
                List.of(
                        LeafArrays.widen(offsets, arena),
                        LeafArrays.widen(sizes(offsets, validity.length(), arena), arena));
            default -> List.of(offsets);
        };
        return ArrayData.of(
                validity.of(list.field(), arena), buffers, List.of(assemble(list.element(), elements, arena)));
    }

    private static int checkedSize(ArrowType.FixedSizeList type, Bytes offsets, Validity validity) {
        for (int i = 0; i < validity.length(); i++) {
            if (validity.isValid(i) && size(offsets, i) != type.getListSize()) {
                throw new Damage("a list has " + size(offsets, i) + " values, and ARROW:schema fixes its size at "
                        + type.getListSize());
            }
        }
        return type.getListSize();
    }

    private static Bytes sizes(Bytes offsets, int lists, Arena arena) {
        Bytes sizes = arena.sized(4L * lists);
        for (int i = 0; i < lists; i++) {
            putInt(sizes.address() + 4L * i, size(offsets, i));
        }
        return sizes;
    }

    private static int size(Bytes offsets, int list) {
        return getInt(offsets.address() + 4L * list + 4) - getInt(offsets.address() + 4L * list);
    }
}
