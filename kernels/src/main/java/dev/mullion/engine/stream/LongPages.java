package dev.mullion.engine.stream;

import java.util.Arrays;

/** Some longs for each of many ids. They lie in pages, so that growing neither copies them nor leaves much unused. */
final class LongPages {
    static final int PAGE_BITS = 10;
    static final int IN_PAGE = (1 << PAGE_BITS) - 1;

    private final int width;
    private long[][] pages = {};
    private int ids;

    LongPages(int width) {
        this.width = width;
    }

    /** The array that holds an id's longs, from {@link #at} on. They start as zeros. */
    long[] page(int id) {
        if (id >= ids) {
            grow(id);
        }
        return pages[id >>> PAGE_BITS];
    }

    /** The first page grows by doubling, so that a stream of few partitions is small. */
    private void grow(int id) {
        int last = id >>> PAGE_BITS;
        int inLast = last > 0 ? IN_PAGE + 1 : Math.min(IN_PAGE + 1, 2 * id + 1);
        pages = last < pages.length ? pages : Arrays.copyOf(pages, 2 * last + 1);
        for (int index = ids >>> PAGE_BITS; index <= last; index++) {
            pages[index] =
                    pages[index] == null ? new long[inLast * width] : Arrays.copyOf(pages[index], inLast * width);
        }
        ids = (last << PAGE_BITS) + inLast;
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
