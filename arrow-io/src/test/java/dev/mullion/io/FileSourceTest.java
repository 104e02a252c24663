package dev.mullion.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.DataException;
import dev.mullion.model.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;

class FileSourceTest extends FileTest {
    @Test
    void aSecondReadingGivesTheSameRowsAndNoSecondWarning() throws IOException {
        TableSource source = ArrowFiles.source(file("in.csv", "a,b\n1,x\n,\n2,y\n"), allocator, options);
        assertThat(rows(source.open())).containsExactly("1|x", "2|y");
        assertThat(rows(source.open())).containsExactly("1|x", "2|y");
        assertThat(warnings).hasSize(1);
        assertThat(source.size()).hasValue(14);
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
