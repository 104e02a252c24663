package dev.mullion.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Writes a table as an IPC stream: its schema, each dictionary once, then the batches. */
final class StreamEncoder {
    private StreamEncoder() {}

    static byte[] encode(TestTable table, int... batchRows) {
        List<Field> fields = table.columns().stream().map(TestColumn::field).toList();
        Map<Field, Map<Object, Long>> dictionaries = new LinkedHashMap<>();
        for (TestColumn column : table.columns()) {
            for (Object level : column.levels()) {
                Map<Object, Long> codes = dictionaries.computeIfAbsent(column.field(), unused -> new LinkedHashMap<>());
                codes.put(level, (long) codes.size());
            }
        }
        List<BatchEncoder> batches = new ArrayList<>();
        for (int start = 0, turn = 0; start < table.rowCount() || turn < Math.max(1, batchRows.length); turn++) {
            int end = batchRows.length == 0
                    ? table.rowCount()
                    : Math.min(table.rowCount(), start + batchRows[turn % batchRows.length]);
            BatchEncoder batch = new BatchEncoder(end - start, dictionaries);
            for (TestColumn column : table.columns()) {
                batch.add(column.field(), column.values().subList(start, end));
            }
            batches.add(batch);
            start = end;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BufferAllocator allocator = new RootAllocator();
                WriteChannel out = new WriteChannel(Channels.newChannel(bytes))) {
            MessageSerializer.serialize(out, new Schema(fields, table.metadata()));
            for (Map.Entry<Field, Map<Object, Long>> dictionary : List.copyOf(dictionaries.entrySet())) {
                Field field = dictionary.getKey();
                BatchEncoder values = new BatchEncoder(dictionary.getValue().size(), dictionaries);
                values.addDecoded(field, List.copyOf(dictionary.getValue().keySet()));
                try (ArrowDictionaryBatch batch =
                        new ArrowDictionaryBatch(field.getDictionary().getId(), values.finish(allocator), false)) {
                    MessageSerializer.serialize(out, batch);
                }
            }
            for (BatchEncoder encoder : batches) {
                try (ArrowRecordBatch batch = encoder.finish(allocator)) {
                    MessageSerializer.serialize(out, batch);
                }
            }
            ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
