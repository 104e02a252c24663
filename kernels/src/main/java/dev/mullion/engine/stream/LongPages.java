package dev.mullion.engine.stream;

import java.util.Arrays;

/** Some longs for each of many ids. They lie in pages, so that growing neither copies them nor leaves much unused. */
final class LongPages {
    static final int PAGE_BITS = 10;
    static final int IN_PAGE = (1 << PAGE_BITS) - 1;

    private final int width;
    private long[][] pages = {};

    LongPages(int width) {
        this.width = width;
    }

    /** The array that holds an id's longs, from {@link #at} on. They start as zeros. */
    long[] page(int id) {
        int index = id >>> PAGE_BITS;
        if (index >= pages.length || pages[index] == null || pages[index].length < at(id) + width) {
            pages = index < pages.length ? pages : Arrays.copyOf(pages, 2 * index + 1);
            int ids = index > 0 ? IN_PAGE + 1 : Math.min(IN_PAGE + 1, 2 * id + 1);
            pages[index] = pages[index] == null ? new long[ids * width] : Arrays.copyOf(pages[index], ids * width);
        }
        return pages[index];
    }

    int at(int id) {
        return (id & IN_PAGE) * width;
    }

    void clear(int id) {
        Arrays.fill(page(id), at(id), at(id) + width, 0);
    }

    long bytesPerId() {
        return (long) Long.BYTES * width;
    }
}
