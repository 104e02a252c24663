package dev.mullion.engine.scalar.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** A region's offsets from UTC between 1900 and 2200, as a table that needs no search. All times are in seconds. */
final class ZoneOffsets {
    static final long FIRST = Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();
    static final long END = Instant.parse("2200-01-01T00:00:00Z").getEpochSecond();

    /** A slot is 12 days, so few hold a transition. */
    private static final int SLOT_BITS = 20;

    private static final Map<ZoneId, ZoneOffsets> BY_REGION = new ConcurrentHashMap<>();

    /** When each period of one offset ends. */
    private final long[] ends;

    private final int[] offsets;
    private final char[] periodOfSlot = new char[(int) ((END - FIRST) >> SLOT_BITS) + 1];

    private ZoneOffsets(ZoneId region) {
        ZoneRules rules = region.getRules();
        LongStream.Builder transitions = LongStream.builder();
        for (ZoneOffsetTransition next = rules.nextTransition(Instant.ofEpochSecond(FIRST));
                next != null && next.toEpochSecond() < END;
                next = rules.nextTransition(next.getInstant())) {
            transitions.add(next.toEpochSecond());
        }
        ends = transitions.add(END).build().toArray();
        offsets = LongStream.of(ends)
                .mapToInt(end -> rules.getOffset(Instant.ofEpochSecond(end - 1)).getTotalSeconds())
                .toArray();
        for (int slot = 1; slot < periodOfSlot.length; slot++) {
            periodOfSlot[slot] = (char) period(FIRST + ((long) slot << SLOT_BITS), periodOfSlot[slot - 1]);
        }
    }

    static ZoneOffsets of(ZoneId region) {
        return BY_REGION.computeIfAbsent(region, ZoneOffsets::new);
    }

    private int period(long instant, int earliest) {
        int period = earliest;
        while (instant >= ends[period] && period + 1 < ends.length) {
            period++;
        }
        return period;
    }

    private int period(long instant) {
        return period(instant, periodOfSlot[(int) ((instant - FIRST) >> SLOT_BITS)]);
    }

    int at(long instant) {
        return offsets[period(instant)];
    }

    /** Whether the clocks show this time at this offset, and at no other. */
    boolean isOnlyOffset(long local, int offset) {
        int period = period(local - offset);
        return offsets[period] == offset
                && (period == 0 || local - offsets[period - 1] >= ends[period - 1])
                && (period + 1 == ends.length || local - offsets[period + 1] < ends[period]);
    }
}
