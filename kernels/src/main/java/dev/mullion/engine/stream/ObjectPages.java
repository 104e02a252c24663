package dev.mullion.engine.stream;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object or none for each of many ids. A page that has had none takes no memory. */
final class ObjectPages<T> {
    private final List<@Nullable Object @Nullable []> pages = new ArrayList<>();

    @SuppressWarnings("unchecked")
    @Nullable
    T get(int id) {
        int index = id >>> LongPages.PAGE_BITS;
        @Nullable Object[] page = index < pages.size() ? pages.get(index) : null;
        return page == null ? null : (T) page[id & LongPages.IN_PAGE];
    }

    void set(int id, @Nullable T value) {
        if (value == get(id)) {
            return;
        }
        int index = id >>> LongPages.PAGE_BITS;
        while (pages.size() <= index) {
            pages.add(null);
        }
        @Nullable Object[] page = pages.get(index);
        if (page == null) {
            page = new Object[LongPages.IN_PAGE + 1];
            pages.set(index, page);
        }
        page[id & LongPages.IN_PAGE] = value;
    }
}
