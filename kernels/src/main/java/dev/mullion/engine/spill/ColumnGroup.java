package dev.mullion.engine.spill;

import dev.mullion.engine.exec.SlotTable;
import dev.mullion.engine.runtime.Context;
import java.util.Collection;
import java.util.List;

/** Some slots of a {@link DiskTable}, for all its rows. */
interface ColumnGroup extends AutoCloseable {
    List<Integer> slots();

    /** The size of a slot's whole column. */
    long bytes(int slot);

    /** Puts a page of some of this column group's slots in a slot table. */
    void read(Page page, Collection<Integer> wanted, SlotTable into, Context context);

    @Override
    void close();
}
