package dev.mullion.cli;

import dev.mullion.Mullion;
import dev.mullion.model.FunctionInfo;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(name = "functions", description = "List the window functions.")
final class FunctionsCommand implements Callable<Integer> {
    private final Console console;

    FunctionsCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        console.print(Mullion.functions().stream().map(FunctionsCommand::entry).collect(Collectors.joining()));
        return 0;
    }

    private static String entry(FunctionInfo function) {
        String aliases =
                function.aliases().isEmpty() ? "" : "    Also: " + String.join(", ", function.aliases()) + "\n";
        return function.name() + "(" + function.parameters() + ") -> " + function.result() + "\n    "
                + function.summary() + "\n" + aliases;
    }
}
