package dev.mullion.engine.stream;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.order.KeyHashes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Numbers partitions by their keys, with no object for one whose keys are not text. A removed one's id is used again. */
final class KeyTable {
    static final int ABSENT = -1;

    /** At a load between three eighths and three quarters. */
    private static final int SLOT_BYTES_PER_KEY = 8;

    private static final long SEED = new SplittableRandom().nextLong();

    private final KeyOrder[] keys;
    private final KeyValues values;
    private final Lane[] candidate;
    private final Deque<Integer> free = new ArrayDeque<>();

    /** An id plus one, or 0. */
    private int[] slots = new int[8];

    private int end;

    KeyTable(KeyOrder[] keys) {
        this.keys = keys;
        values = new KeyValues(keys);
        candidate = values.lanes(1);
    }

    /** The partitions of some rows, numbered in the order of their first rows. */
    record Groups(int count, int[] groupOfRow, int[] firstRows) {}

    Groups group(Lane[] lanes, int rows) {
        int[] groupOfRow = new int[rows];
        int[] firstRows = new int[rows];
        int[] table = new int[(int) Math.min(1 << 30, 4L * Integer.highestOneBit(Math.max(1, rows)))];
        int count = 0;
        for (int row = 0; row < rows; row++) {
            int slot = hash(lanes, row) & (table.length - 1);
            while (table[slot] != 0 && KeyOrder.compare(keys, lanes, firstRows[table[slot] - 1], lanes, row) != 0) {
                slot = (slot + 1) & (table.length - 1);
            }
            if (table[slot] == 0) {
                firstRows[count++] = row;
                table[slot] = count;
            }
            groupOfRow[row] = table[slot] - 1;
        }
        return new Groups(count, groupOfRow, firstRows);
    }

    private int hash(Lane[] lanes, int row) {
        long hash = SEED;
        for (int key = 0; key < keys.length; key++) {
            hash = KeyHashes.add(hash, keys[key].kind(), lanes[key], row);
        }
        return (int) hash;
    }

    private Lane[] keysOf(int id) {
        for (Lane lane : candidate) {
            lane.truncateBytes(0);
        }
        values.get(id, candidate, 0);
        return candidate;
    }

    private int next(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    private int home(Lane[] lanes, int row) {
        return hash(lanes, row) & (slots.length - 1);
    }

    int find(Lane[] lanes, int row) {
        int slot = home(lanes, row);
        while (slots[slot] != 0 && KeyOrder.compare(keys, keysOf(slots[slot] - 1), 0, lanes, row) != 0) {
            slot = next(slot);
        }
        return slots[slot] - 1;
    }

    /** Returns the id of keys that were absent. */
    int add(Lane[] lanes, int row) {
        if (4L * (size() + 1) > 3L * slots.length) {
            slots = new int[2 * slots.length];
            ids().forEach(id -> place(id, keysOf(id), 0));
        }
        int id = free.isEmpty() ? end++ : free.pop();
        values.set(id, lanes, row);
        place(id, lanes, row);
        return id;
    }

    private void place(int id, Lane[] lanes, int row) {
        int slot = home(lanes, row);
        while (slots[slot] != 0) {
            slot = next(slot);
        }
        slots[slot] = id + 1;
    }

    /** The ids after it in its cluster are placed anew, so that no search ends at the gap. */
    void remove(int id) {
        int slot = home(keysOf(id), 0);
        while (slots[slot] != id + 1) {
            slot = next(slot);
        }
        slots[slot] = 0;
        for (slot = next(slot); slots[slot] != 0; slot = next(slot)) {
            int other = slots[slot] - 1;
            slots[slot] = 0;
            place(other, keysOf(other), 0);
        }
        values.clear(id);
        free.push(id);
    }

    int size() {
        return end - free.size();
    }

    IntStream ids() {
        return IntStream.range(0, end).filter(values::has);
    }

    KeyValues values() {
        return values;
    }

    long bytesOf(Lane[] lanes, int row) {
        return SLOT_BYTES_PER_KEY + values.bytesOf(lanes, row);
    }

    long bytesOf(int id) {
        return SLOT_BYTES_PER_KEY + values.bytesOf(id);
    }
}
