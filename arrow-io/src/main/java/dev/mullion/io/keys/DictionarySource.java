package dev.mullion.io.keys;

import dev.mullion.model.TableSource;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.Set;

/** Files whose columns of plain text may be stored as indices into a dictionary. Its schema has been asked for. */
public interface DictionarySource extends TableSource {
    /** No less than the bytes of a column's different values, or nothing unless it is plain text and stored so. */
    OptionalLong dictionaryBytes(String column);

    /** From now on these, and no other columns of plain text, are read as dictionary columns. */
    void keepDictionaries(Set<String> columns) throws IOException;
}
