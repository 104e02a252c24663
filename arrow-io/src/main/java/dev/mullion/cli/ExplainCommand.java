package dev.mullion.cli;

import dev.mullion.Mullion;
import dev.mullion.WindowPlan;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        description = "Print a request's output schema, stages, orderings and algorithms.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class ExplainCommand implements Callable<Integer> {
    private final Console console;

    @ArgGroup(multiplicity = "1")
    RequestArguments request = new RequestArguments();

    @Mixin
    ParameterArguments parameters = new ParameterArguments();

    @Mixin
    InputArguments input = new InputArguments();

    ExplainCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        input.require();
        WindowPlan plan = request.plan(parameters.values());
        try (BufferAllocator allocator = Mullion.newAllocator();
                ArrowReader table = input.open(console, allocator, input.options(console, plan))) {
            Schema schema = table.getVectorSchemaRoot().getSchema();
            plan.warnings(schema, table).forEach(console::warn);
            console.print(plan.explain(schema, table).stripTrailing() + "\n");
        }
        return 0;
    }
}
