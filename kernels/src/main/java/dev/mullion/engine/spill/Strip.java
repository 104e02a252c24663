package dev.mullion.engine.spill;

import dev.mullion.engine.exec.Sheet;
import dev.mullion.engine.runtime.Context;
import java.util.Collection;
import java.util.List;

/** Some slots of a {@link DiskTable}, for all its rows. */
interface Strip extends AutoCloseable {
    List<Integer> slots();

    /** The size of a slot's whole column. */
    long bytes(int slot);

    /** Puts a page of some of this strip's slots in a sheet. */
    void read(Page page, Collection<Integer> wanted, Sheet into, Context context);

    @Override
    void close();
}
