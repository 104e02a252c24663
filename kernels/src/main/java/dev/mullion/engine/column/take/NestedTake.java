package dev.mullion.engine.column.take;

import dev.mullion.engine.column.layout.Assembly;
import dev.mullion.engine.column.layout.Chunk;
import dev.mullion.engine.column.layout.Layout;
import dev.mullion.engine.column.layout.Nested;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.engine.runtime.Block;
import dev.mullion.model.DataException;
import dev.mullion.model.tree.Limits;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** The part of {@link Take} for types with children: it turns picks of rows into picks of their elements. */
record NestedTake(Take take, Assembly assembly, Field field, List<Chunk> sources, Block picks, int rows) {
    Chunk chunk() {
        ArrowType type = Layout.storage(field);
        return switch (type.getTypeID()) {
            case Struct -> withValidity(List.of(), allChildren());
            case List, Map -> list(4, false);
            case LargeList -> list(8, false);
            case ListView -> list(4, true);
            case LargeListView -> list(8, true);
            case FixedSizeList -> fixedList(((ArrowType.FixedSizeList) type).getListSize());
            case Union -> union((ArrowType.Union) type);
            case RunEndEncoded -> runs();
            default -> throw new DataException("rows of type " + TypeNames.of(field) + " cannot be copied");
        };
    }

    private Chunk withValidity(List<ArrowBuf> buffers, List<Chunk> children) {
        return Assembly.chunk(rows, take.validity(sources, picks, rows), buffers, children);
    }

    private Chunk child(int index, Block elements, long count) {
        return take.chunk(
                field.getChildren().get(index), take.children(sources, index), elements, Limits.checkRows(count));
    }

    private List<Chunk> allChildren() {
        return IntStream.range(0, field.getChildren().size())
                .mapToObj(index -> child(index, picks, rows))
                .toList();
    }

    private Chunk source(long pick) {
        return sources.get(Take.chunkOf(pick));
    }

    private Chunk list(int width, boolean isView) {
        Block offsets = assembly.bytes(width * (rows + 1L));
        Block sizes = assembly.bytes((long) width * rows);
        long total = 0;
        Nested.setInteger(offsets, width, 0, 0);
        for (int i = 0; i < rows; i++) {
            long pick = picks.getLong(i);
            long size = 0;
            if (pick >= 0 && Nested.isValid(field, source(pick), Take.rowOf(pick))) {
                size = isView
                        ? Nested.integerAt(source(pick).address(2), width, Take.rowOf(pick))
                        : start(pick + 1, width) - start(pick, width);
            }
            total += size;
            Nested.setInteger(sizes, width, i, size);
            Nested.setInteger(offsets, width, i + 1L, total);
        }
        Block elements = assembly.longs(Limits.checkRows(total));
        for (long i = 0, at = 0; i < rows; i++) {
            long pick = picks.getLong(i);
            for (long k = 0, size = Nested.integerAt(sizes.address(), width, i); k < size; k++) {
                elements.setLong(at++, Take.pick(Take.chunkOf(pick), start(pick, width) + k));
            }
        }
        List<ArrowBuf> buffers =
                isView ? List.of(offsets.part(0, (long) width * rows), sizes.whole()) : List.of(offsets.whole());
        return withValidity(buffers, List.of(child(0, elements, total)));
    }

    private long start(long pick, int width) {
        return Nested.integerAt(source(pick).address(1), width, Take.rowOf(pick));
    }

    private Chunk fixedList(long size) {
        Block elements = assembly.longs(Limits.checkRows(size * rows));
        for (long at = 0; at < size * rows; at++) {
            long pick = picks.getLong(at / size);
            elements.setLong(
                    at, pick < 0 ? Take.NULL : Take.pick(Take.chunkOf(pick), size * Take.rowOf(pick) + at % size));
        }
        return withValidity(List.of(), List.of(child(0, elements, size * rows)));
    }

    /** A union has no nulls of its own, so a null is one of its first child. */
    private Chunk union(ArrowType.Union union) {
        boolean dense = union.getMode() == UnionMode.Dense;
        Block typeIds = assembly.bytes(rows);
        Block offsets = assembly.bytes(4L * rows);
        List<Block> elements =
                field.getChildren().stream().map(child -> assembly.longs(rows)).toList();
        int[] counts = new int[elements.size()];
        for (int i = 0; i < rows; i++) {
            long pick = picks.getLong(i);
            int found = pick < 0 ? -1 : Nested.unionChild(union, source(pick), Take.rowOf(pick));
            int chosen = Math.max(0, found);
            typeIds.setByte(i, (byte) Nested.typeId(union, chosen));
            for (int child = 0; child < counts.length; child++) {
                if (child == chosen || !dense) {
                    offsets.setInt(i, counts[child]);
                    elements.get(child)
                            .setLong(
                                    counts[child]++,
                                    child == found
                                            ? Take.pick(Take.chunkOf(pick), Nested.unionRow(union, source(pick), (int)
                                                    pick))
                                            : Take.NULL);
                }
            }
        }
        List<Chunk> children = IntStream.range(0, counts.length)
                .mapToObj(child -> child(child, elements.get(child), counts[child]))
                .toList();
        return new Chunk(
                rows, 0, dense ? List.of(typeIds.whole(), offsets.whole()) : List.of(typeIds.whole()), children);
    }

    private Chunk runs() {
        int width = Layout.widthOf(field.getChildren().get(0).getType());
        Block ends = assembly.bytes((long) width * rows);
        Block values = assembly.longs(rows);
        int runs = 0;
        for (int i = 0; i < rows; i++) {
            long pick = picks.getLong(i);
            long value = pick < 0
                    ? Take.NULL
                    : Take.pick(Take.chunkOf(pick), Nested.run(field, source(pick), Take.rowOf(pick)));
            if (runs == 0 || values.getLong(runs - 1) != value) {
                values.setLong(runs++, value);
            }
            Nested.setInteger(ends, width, runs - 1, i + 1L);
        }
        Block allValid = assembly.bitmap(runs);
        MemoryUtil.setMemory(allValid.address(), allValid.size(), (byte) -1);
        Chunk runEnds = new Chunk(runs, 0, List.of(allValid.whole(), ends.part(0, (long) width * runs)), List.of());
        return new Chunk(rows, 0, List.of(), List.of(runEnds, child(1, values, runs)));
    }
}
