package dev.mullion.io.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Two readers of Parquet that share no code with the writer: parquet-java and DuckDB. */
final class Oracle {
    private static final ParquetReadOptions CHECKED =
            ParquetReadOptions.builder().usePageChecksumVerification(true).build();

    private Oracle() {}

    static ParquetFileReader open(Path file) throws IOException {
        return new ParquetFileReader(new LocalInputFile(file), CHECKED);
    }

    static ParquetMetadata footer(Path file) throws IOException {
        try (ParquetFileReader reader = open(file)) {
            return reader.getFooter();
        }
    }

    /** The first column's values, in the forms of {@link Tables}. Checksums and statistics are verified on the way. */
    static List<@Nullable Object> values(Path file) throws IOException {
        List<@Nullable Object> values = new ArrayList<>();
        try (ParquetFileReader reader = open(file)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            for (BlockMetaData block : reader.getRowGroups()) {
                PageReadStore pages = reader.readNextRowGroup();
                RecordReader<Group> records = new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema));
                List<Group> rows = new ArrayList<>();
                while (rows.size() < block.getRowCount()) {
                    rows.add(records.read());
                }
                block.getColumns().forEach(chunk -> verifyStatistics(chunk, rows));
                rows.forEach(row -> values.add(value(row, 0)));
            }
        }
        return values;
    }

    private static @Nullable Object value(Group parent, int field) {
        if (parent.getFieldRepetitionCount(field) == 0) {
            return null;
        }
        Type type = parent.getType().getType(field);
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (!type.isPrimitive()) {
            Group group = parent.getGroup(field, 0);
            return logical == null
                    ? members(group)
                    : IntStream.range(0, group.getFieldRepetitionCount(0))
                            .mapToObj(i -> group.getGroup(0, i))
                            .map(entry ->
                                    logical.equals(LogicalTypeAnnotation.listType()) ? value(entry, 0) : members(entry))
                            .toList();
        }
        Object stored = primitive(parent, field);
        if (!(stored instanceof Binary binary)) {
            return stored instanceof Integer narrow ? (Object) narrow.longValue() : stored;
        } else if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return new BigDecimal(new BigInteger(binary.getBytes()), decimal.getScale());
        }
        return LogicalTypeAnnotation.stringType().equals(logical)
                ? binary.toStringUsingUTF8()
                : HexFormat.of().formatHex(binary.getBytes());
    }

    private static List<@Nullable Object> members(Group struct) {
        return IntStream.range(0, struct.getType().getFieldCount())
                .mapToObj(i -> value(struct, i))
                .toList();
    }

    private static Object primitive(Group parent, int field) {
        return switch (parent.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> parent.getBoolean(field, 0);
            case INT32 -> parent.getInteger(field, 0);
            case INT64 -> parent.getLong(field, 0);
            case FLOAT -> parent.getFloat(field, 0);
            case DOUBLE -> parent.getDouble(field, 0);
            default -> parent.getBinary(field, 0);
        };
    }

    /** Bounds that a chunk has must be its extremes, or lie outside them if those are long or zero. */
    private static void verifyStatistics(ColumnChunkMetaData chunk, List<Group> rows) {
        List<Object> values = new ArrayList<>();
        rows.forEach(row -> collect(row, chunk.getPath().toList(), values));
        Statistics<?> stated = chunk.getStatistics();
        assertThat(stated.getNumNulls()).isEqualTo(chunk.getValueCount() - values.size());
        if (stated.hasNonNullValue()) {
            var order = chunk.getPrimitiveType().comparator();
            Object least = values.stream().min(order).orElseThrow();
            Object greatest = values.stream().max(order).orElseThrow();
            assertThat(order.compare(stated.genericGetMin(), least))
                    .isBetween(isLoose(least) ? Integer.MIN_VALUE : 0, 0);
            assertThat(order.compare(stated.genericGetMax(), greatest))
                    .isBetween(0, isLoose(greatest) ? Integer.MAX_VALUE : 0);
        }
    }

    private static boolean isLoose(Object extreme) {
        return extreme instanceof Binary binary
                ? binary.length() > 64
                : extreme.equals(0.0) || extreme.equals(-0.0) || extreme.equals(0f) || extreme.equals(-0f);
    }

    private static void collect(Group parent, List<String> path, List<Object> into) {
        int field = parent.getType().getFieldIndex(path.get(0));
        for (int i = 0; i < parent.getFieldRepetitionCount(field); i++) {
            if (path.size() == 1) {
                into.add(primitive(parent, field));
            } else {
                collect(parent.getGroup(field, i), path.subList(1, path.size()), into);
            }
        }
    }

    /** The first column of DuckDB's answer, as text. The query's {@code FILE} is the file. */
    static List<@Nullable String> duckDb(Path file, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query.replace("FILE", "'" + file + "'"))) {
            List<@Nullable String> cells = new ArrayList<>();
            while (result.next()) {
                cells.add(result.getString(1));
            }
            return cells;
        }
    }
}
