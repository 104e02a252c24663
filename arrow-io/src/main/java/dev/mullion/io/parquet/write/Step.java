package dev.mullion.io.parquet.write;

import dev.mullion.engine.column.layout.Chunk;

/** One step on the way from a batch's array down to the values of a {@link Column}. */
sealed interface Step {
    /** The array that the step leads to. */
    Chunk target(Chunk array, Batch batch);

    /** Leaves the nulls behind, with this definition level. In a required field they are an error. */
    record Nulls(int definition, boolean required) implements Step {
        @Override
        public Chunk target(Chunk array, Batch batch) {
            return array;
        }
    }

    /** Into a struct. */
    record Member(int index) implements Step {
        @Override
        public Chunk target(Chunk array, Batch batch) {
            return array.children().get(index);
        }
    }

    /**
     * Into a list or a map.
     *
     * @param width the bytes of an offset, or the size of a fixed list
     * @param definition the level of an empty list
     * @param repetition the level of each element but the first
     */
    record Elements(ListLayout layout, int width, int definition, int repetition) implements Step {
        @Override
        public Chunk target(Chunk array, Batch batch) {
            return array.children().get(0);
        }

        int start(Chunk lists, int row) {
            return layout == ListLayout.FIXED ? row * width : ValueReader.integer(lists.address(1), width, row);
        }

        int size(Chunk lists, int row) {
            return switch (layout) {
                case OFFSETS -> ValueReader.integer(lists.address(1), width, row + 1L) - start(lists, row);
                case VIEWS -> ValueReader.integer(lists.address(2), width, row);
                case FIXED -> width;
            };
        }
    }

    /** From indices to a dictionary's values. */
    record Lookup(long dictionary, ValueReader.Numbers indices) implements Step {
        @Override
        public Chunk target(Chunk array, Batch batch) {
            return batch.dictionary(dictionary);
        }
    }

    /** From rows to the values of their runs, whose ends have so many bytes. */
    record Runs(int width) implements Step {
        @Override
        public Chunk target(Chunk array, Batch batch) {
            return array.children().get(1);
        }
    }

    enum ListLayout {
        OFFSETS,
        VIEWS,
        FIXED
    }
}
