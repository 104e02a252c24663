package dev.mullion.dialect.sql;

import dev.mullion.model.tree.Excerpt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names that {@code WITH} defines and {@code FROM} reads. Any other name means the input, which hides a misspelling
 * and makes a path look as if it were opened, so those get warnings.
 */
final class TableNames<T> {
    private static final Pattern PATH =
            Pattern.compile("(?i)[/\\\\]|\\.(csv|tsv|txt|arrows?|feather|ipc|parquet|jsonl?|xlsx?|gz|zst)$");

    private final Deque<Map<String, Definition<T>>> scopes = new ArrayDeque<>();
    private final List<Definition<T>> definitions = new ArrayList<>();
    private final List<String> paths = new ArrayList<>();
    private @Nullable String lastNameOfInput;

    private static final class Definition<T> {
        final Token name;
        final T table;
        boolean isRead;

        Definition(Token name, T table) {
            this.name = name;
            this.table = table;
        }
    }

    /** Starts a statement, whose definitions hide those around it until {@link #leave}. */
    void enter() {
        scopes.push(new HashMap<>());
    }

    void leave() {
        scopes.pop();
    }

    void define(Token name, T table) {
        Definition<T> definition = new Definition<>(name, table);
        scopes.element().put(name.folded(), definition);
        definitions.add(definition);
    }

    /** The table that the last part of a dotted name means; null for the input. */
    @Nullable
    T read(List<Token> parts) {
        String name = parts.get(parts.size() - 1).folded();
        for (Map<String, Definition<T>> scope : scopes) {
            Definition<T> definition = scope.get(name);
            if (definition != null) {
                definition.isRead = true;
                return definition.table;
            }
        }
        String written = parts.stream().map(Token::text).collect(Collectors.joining("."));
        if (PATH.matcher(written).find()) {
            paths.add(parts.get(0).place() + ": FROM \"" + written
                    + "\" opens no file, and means the table that the request is run on; leave out the FROM,"
                    + " and give the file as the input");
        }
        lastNameOfInput = written;
        return null;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>(paths);
        String instead =
                lastNameOfInput == null ? "" : ", and FROM \"" + Excerpt.of(lastNameOfInput) + "\" means the input";
        for (Definition<T> definition : definitions) {
            if (!definition.isRead) {
                warnings.add(definition.name.place() + ": nothing reads the WITH table \"" + definition.name.text()
                        + "\"" + instead + "; name it in a FROM, or remove it");
            }
        }
        return warnings;
    }
}
