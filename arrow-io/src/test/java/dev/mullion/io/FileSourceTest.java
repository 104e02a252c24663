package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSourceTest extends FileTest {
    @Test
    void aSecondReadingGivesTheSameRowsAndNoSecondWarning() throws IOException {
        TableSource source = ArrowFiles.source(file("in.csv", "a,b\n1,x\n,\n2,y\n"), allocator, options);
        assertThat(rows(source.open())).containsExactly("1|x", "2|y");
        assertThat(rows(source.open())).containsExactly("1|x", "2|y");
        assertThat(warnings).hasSize(1);
        assertThat(source.size()).hasValue(14);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "layouts/every-type.arrow",
                "layouts/every-type-lz4.arrows",
                "layouts/legacy-unions.arrows",
                "layouts/twin-columns.arrow",
                "producers/pyarrow-dict-delta.arrows",
                "producers/polars-categorical-zstd.arrow",
                "producers/polars.csv"
            })
    void anyColumnCanBeReadAlone(String name) throws IOException {
        TableSource source = ArrowFiles.source(PRODUCERS.resolveSibling(name), allocator, options);
        List<String> rows = rows(source.open());
        List<Field> fields = source.schema().getFields();
        for (int i = 0; i < fields.size(); i++) {
            int column = i;
            ArrowReader alone = source.open(Set.of(column));
            assertThat(alone.getVectorSchemaRoot().getSchema().getFields()).containsExactly(fields.get(column));
            assertThat(rows(alone))
                    .isEqualTo(rows.stream()
                            .map(row -> row.split("\\|", -1)[column])
                            .toList());
        }
        assertThat(rows(source.open(Set.of()))).hasSameSizeAs(rows).containsOnly("");
        assertThatThrownBy(() -> source.open(Set.of(fields.size()))).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wide.arrow", "wide.arrows", "wide.csv"})
    void columnsThatAreNotAskedForTakeNoMemory(String name) throws IOException {
        Path path = copy(file("in.csv", "a,text,b\n1," + "x".repeat(1 << 20) + ",2\n"), name, options);
        try (BufferAllocator small = allocator.newChildAllocator("small", 0, 1 << 16)) {
            assertThat(rows(ArrowFiles.source(path, small).open(Set.of(2, 0)))).containsExactly("1|2");
        }
    }

    @Test
    void aFileReplacedBetweenReadingsIsRefused() throws IOException {
        Path path = file("in.csv", "a\n1\n");
        TableSource source = ArrowFiles.source(path, allocator, options);
        assertThat(rows(source.open())).containsExactly("1");
        Files.move(file("next.csv", "a\n2\n"), path, StandardCopyOption.REPLACE_EXISTING);
        assertThatThrownBy(source::open).isInstanceOf(DataException.class).hasMessageContaining("changed");
    }
}
