package dev.mullion.engine.plan;

import dev.mullion.model.RequestException;
import dev.mullion.model.tree.Node.ColumnRef;
import dev.mullion.model.tree.Node.Ordinal;
import dev.mullion.model.tree.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A list of named slots, and the rules for finding one by its name. */
final class Columns {
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, List<Integer>> byName = new HashMap<>();
    private final Map<String, List<Integer>> byFoldedName = new HashMap<>();

    record Entry(String name, int slot) {}

    List<Entry> entries() {
        return entries;
    }

    List<String> names() {
        return entries.stream().map(Entry::name).toList();
    }

    void add(Entry entry) {
        byName.computeIfAbsent(entry.name, name -> new ArrayList<>()).add(entries.size());
        byFoldedName
                .computeIfAbsent(fold(entry.name), name -> new ArrayList<>())
                .add(entries.size());
        entries.add(entry);
    }

    void replace(int position, int slot) {
        entries.set(position, new Entry(entries.get(position).name, slot));
    }

    /** The position of the one column with exactly this name, or -1. */
    int positionOf(String name) {
        return only(name, byName.getOrDefault(name, List.of()));
    }

    /** The column that a reference means, in the first of the lists that has an exact match, or else a loose one. */
    static Optional<Entry> find(ColumnRef reference, Columns... lists) {
        for (Columns list : lists) {
            int position = list.positionOf(reference.name());
            if (position >= 0) {
                return Optional.of(list.entries.get(position));
            }
        }
        for (Columns list : lists) {
            int position = reference.exact() ? -1 : list.only(reference.name(), list.alike(reference.name()));
            if (position >= 0) {
                return Optional.of(list.entries.get(position));
            }
        }
        return Optional.empty();
    }

    static Entry require(ColumnRef reference, Columns... lists) {
        return find(reference, lists).orElseThrow(() -> {
            List<String> known = Stream.of(lists)
                    .flatMap(list -> list.names().stream())
                    .distinct()
                    .toList();
            return new RequestException(
                    "unknown column \"" + reference.name() + "\"" + Spelling.hint(reference.name(), known));
        });
    }

    /** The index that a position from 1 means among so many columns. */
    static int indexOf(Ordinal ordinal, int count) {
        if (ordinal.position() < 1 || ordinal.position() > count) {
            throw new RequestException(
                    "the position " + ordinal.position() + " is not between 1 and the number of columns, " + count);
        }
        return (int) ordinal.position() - 1;
    }

    private List<Integer> alike(String name) {
        return byFoldedName.getOrDefault(fold(name), List.of());
    }

    private int only(String name, List<Integer> matches) {
        if (matches.size() > 1) {
            List<String> spellings = matches.stream()
                    .map(at -> '"' + entries.get(at).name + '"')
                    .distinct()
                    .toList();
            throw new RequestException("the name \"" + name + "\" is ambiguous: "
                    + (spellings.size() == 1
                            ? matches.size() + " columns have it"
                            : "write " + String.join(" or ", spellings)));
        }
        return matches.isEmpty() ? -1 : matches.get(0);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
