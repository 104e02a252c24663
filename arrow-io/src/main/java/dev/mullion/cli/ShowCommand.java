package dev.mullion.cli;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import dev.mullion.engine.column.type.DecimalWidth;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.engine.stream.Checkpoint;
import dev.mullion.io.text.Cells;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "show",
        description = "Print a table's schema and first rows, or describe a stream's state.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class ShowCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    RowsArgument rows = new RowsArgument();

    @Mixin
    InputArguments input = new InputArguments();

    ShowCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        input.require();
        try (BufferAllocator allocator = Mullion.newAllocator();
                ArrowReader table = input.open(console, allocator, input.options(console, WindowPlan.of()))) {
            Schema schema = table.getVectorSchemaRoot().getSchema();
            if (Checkpoint.describes(schema) && input.paths.size() == 1 && Files.isRegularFile(input.paths.get(0))) {
                Checkpoint state = StateFile.read(input.paths.get(0), allocator);
                console.print(StateFile.describe(state) + "\n" + columns(state.schema(), table));
            } else {
                console.print(columns(schema, table) + "\n" + Preview.of(table, rows.limit()));
            }
        }
        return 0;
    }

    private static String columns(Schema schema, ArrowReader table) {
        StringBuilder text = new StringBuilder();
        for (Field field : schema.getFields()) {
            String type = TypeNames.of(DecimalWidth.inherit(Cells.valueField(field, table), field));
            text.append(TerminalText.escape(field.getName()))
                    .append(": ")
                    .append(field.getDictionary() == null ? type : "dictionary<" + type + ">")
                    .append(field.isNullable() ? "\n" : " not null\n");
        }
        return text.toString();
    }
}
