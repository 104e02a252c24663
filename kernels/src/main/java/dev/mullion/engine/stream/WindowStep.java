package dev.mullion.engine.stream;

import dev.mullion.engine.plan.Stage;
import dev.mullion.engine.plan.StreamPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Runs the windows of one step on the same rows. A row goes on once each has given its results, and until then its other
 * columns are held here.
 */
final class WindowStep {
    private static final byte[] PENDING = {};

    private final List<StreamWindow> windows = new ArrayList<>();
    private final RowCodec carried;
    private final int[] carriedFrom;
    private final RowCodec leaving;

    /** For each column that leaves: 0 if it is carried, or else 1 plus its window; and its place there. */
    private final int[][] sources;

    private final @Nullable TimeScale scale;
    private final int timeColumn;
    private final HeldRows held;

    /**
     * @param rows those that are final, in the order of their arrival
     * @param firstHeld the least time among those that are not, if the step was asked to know it
     */
    record Outcome(NumberedRows rows, @Nullable SortValue firstHeld) {}

    /** @param tellsTimes whether a later window must know the times of the rows that wait here */
    WindowStep(
            StreamPlan plan,
            StreamPlan.Step step,
            @Nullable TimeScale scale,
            boolean tellsTimes,
            BufferAllocator allocator) {
        List<Field> fields = plan.plan().slots();
        for (Stage.Windowed stage : step.windows()) {
            windows.add(
                    new StreamWindow(stage, fields, step.arriving(), plan.isByTime(stage) ? scale : null, allocator));
        }
        List<Integer> passing = step.passing();
        carried = new RowCodec(passing.stream().map(fields::get).toList());
        carriedFrom = passing.stream().mapToInt(step.arriving()::indexOf).toArray();
        leaving = new RowCodec(step.leaving().stream().map(fields::get).toList());
        sources = step.leaving().stream().map(slot -> sourceOf(slot, passing)).toArray(int[][]::new);
        this.scale = tellsTimes ? scale : null;
        timeColumn =
                plan.time() == null ? -1 : step.arriving().indexOf(plan.time().slot());
        held = new HeldRows(this.scale == null ? null : this.scale.order());
    }

    private int[] sourceOf(int slot, List<Integer> passing) {
        for (int window = 0; window < windows.size(); window++) {
            int position = windows.get(window).writes().indexOf(slot);
            if (position >= 0) {
                return new int[] {window + 1, position};
            }
        }
        return new int[] {0, passing.indexOf(slot)};
    }

    List<StreamWindow> windows() {
        return windows;
    }

    HeldRows held() {
        return held;
    }

    Outcome run(NumberedRows rows, @Nullable Watermark watermark, Transaction.Ending ending, Transaction transaction) {
        Meeting meeting = new Meeting(rows, transaction);
        for (StreamWindow window : windows) {
            meeting.add(window.run(rows, watermark, ending, transaction));
        }
        return meeting.conclude(ending == Transaction.Ending.NONE);
    }

    /** The results of all windows in one call, brought together by row. */
    private final class Meeting {
        private final NumberedRows rows;
        private final Transaction transaction;
        private final Cells passing;
        private final List<StreamWindow.Results> results = new ArrayList<>();

        /** For each window and arriving row, 1 plus the place of its results, or 0. */
        private final List<int[]> placeOfNew = new ArrayList<>();

        /** The same by window, for each held row that has got some. */
        private final Map<Long, int[]> placeOfOld = new HashMap<>();

        private final List<HeldRows.Row> removed = new ArrayList<>();
        private final List<HeldRows.Row> added = new ArrayList<>();

        Meeting(NumberedRows rows, Transaction transaction) {
            this.rows = rows;
            this.transaction = transaction;
            passing = rows.cells().only(carried, carriedFrom);
        }

        void add(StreamWindow.Results given) {
            int[] places = new int[rows.count()];
            for (int i = 0; i < given.count(); i++) {
                if (given.arrivingRows()[i] >= 0) {
                    places[given.arrivingRows()[i]] = i + 1;
                } else {
                    placeOfOld.computeIfAbsent(given.ids()[i], id -> new int[windows.size()])[results.size()] = i + 1;
                }
            }
            placeOfNew.add(places);
            results.add(given);
        }

        /** @param goesOn false if nothing will be committed but the end of the stream */
        Outcome conclude(boolean goesOn) {
            List<HeldRows.Row> old = new ArrayList<>();
            for (long id : sorted(placeOfOld.keySet())) {
                HeldRows.Row row = held.get(id);
                int[] places = Objects.requireNonNull(placeOfOld.get(id));
                removed.add(row);
                boolean isFinal = true;
                for (int window = 0; window < places.length; window++) {
                    isFinal &= places[window] > 0 || row.results()[window].length > 0;
                }
                if (isFinal) {
                    old.add(row);
                } else if (goesOn) {
                    added.add(new HeldRows.Row(row.values(), row.time(), encoded(id, places, row.results())));
                }
            }
            int[] picks = new int[old.size() + rows.count()];
            long[] ids = new long[picks.length];
            int count = 0;
            for (; count < old.size(); count++) {
                picks[count] = count;
                ids[count] = old.get(count).id();
            }
            for (int row = 0; row < rows.count(); row++) {
                if (isFinal(row)) {
                    picks[count] = old.size() + row;
                    ids[count++] = rows.ids()[row];
                } else {
                    added.add(toHold(row));
                }
            }
            held.change(removed, added, transaction);
            return new Outcome(
                    new NumberedRows(assemble(old, picks, count), ids),
                    scale == null ? null : firstHeld(scale.order()));
        }

        private static long[] sorted(Set<Long> ids) {
            long[] array = new long[ids.size()];
            int count = 0;
            for (long id : ids) {
                array[count++] = id;
            }
            Arrays.sort(array);
            return array;
        }

        private boolean isFinal(int row) {
            for (int window = 0; window < windows.size(); window++) {
                if (placeOfNew.get(window)[row] == 0) {
                    return false;
                }
            }
            return true;
        }

        private HeldRows.Row toHold(int row) {
            long id = rows.ids()[row];
            int[] places = new int[windows.size()];
            Arrays.setAll(places, window -> placeOfNew.get(window)[row]);
            byte[][] none = new byte[windows.size()][];
            Arrays.fill(none, PENDING);
            SortValue time = scale == null
                    ? null
                    : SortValue.of(scale.order().kind(), rows.cells().lane(timeColumn), row);
            return new HeldRows.Row(carried.encode(id, passing, row), time, encoded(id, places, none));
        }

        private byte[][] encoded(long id, int[] places, byte[][] before) {
            byte[][] all = before.clone();
            for (int window = 0; window < all.length; window++) {
                if (places[window] > 0) {
                    all[window] = windows.get(window)
                            .resultCodec()
                            .encode(id, results.get(window).cells(), places[window] - 1);
                }
            }
            return all;
        }

        private Cells assemble(List<HeldRows.Row> old, int[] picks, int count) {
            List<Cells> parts = new ArrayList<>();
            parts.add(carried.decode(old.stream().map(HeldRows.Row::values).toList(), transaction)
                    .pick(passing, picks, count));
            for (int window = 0; window < windows.size(); window++) {
                parts.add(resultsOf(window, old, picks, count));
            }
            Cells all = new Cells(leaving, count, transaction);
            for (int column = 0; column < sources.length; column++) {
                all.set(column, parts.get(sources[column][0]), sources[column][1]);
            }
            return all;
        }

        private Cells resultsOf(int window, List<HeldRows.Row> old, int[] rowPicks, int count) {
            List<byte[]> earlier = new ArrayList<>();
            for (HeldRows.Row row : old) {
                if (row.results()[window].length > 0) {
                    earlier.add(row.results()[window]);
                }
            }
            int[] picks = new int[count];
            int[] places = placeOfNew.get(window);
            for (int i = 0, stored = 0; i < count; i++) {
                int place = i < old.size()
                        ? Objects.requireNonNull(placeOfOld.get(old.get(i).id()))[window]
                        : places[rowPicks[i] - old.size()];
                picks[i] = place == 0 ? stored++ : earlier.size() + place - 1;
            }
            return windows.get(window)
                    .resultCodec()
                    .decode(earlier, transaction)
                    .pick(results.get(window).cells(), picks, count);
        }

        private @Nullable SortValue firstHeld(KeyOrder order) {
            Optional<HeldRows.Row> untouched = held.inOrderOfTime().stream()
                    .filter(row -> !placeOfOld.containsKey(row.id()))
                    .findFirst();
            return Stream.concat(untouched.stream(), added.stream())
                    .map(row -> Objects.requireNonNull(row.time()))
                    .min(order)
                    .orElse(null);
        }
    }
}
