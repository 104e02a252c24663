package dev.mullion.cli;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.vector.types.pojo.Schema;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The {@code mullion} command. */
@Command(
        name = "mullion",
        description = "Window functions over Parquet, Arrow, CSV and JSON files.",
        versionProvider = Main.Version.class,
        footer = {
            "",
            "Example:",
            "  mullion run examples/sales.arrow --sql \\",
            "    'sales - lag(sales) OVER (PARTITION BY shop ORDER BY day) AS change'"
        })
public final class Main {
    private static final int CLEAN_UP_MILLIS = 5000;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Print this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Print the version.")
    boolean version;

    @Option(names = "--stack-trace", scope = ScopeType.INHERIT, description = "Print the stack trace of a failure.")
    boolean stackTrace;

    private Main() {}

    public static void main(String[] args) {
        // Without this, Arrow Java drops all but one of a struct's members that share a name.
        System.setProperty("arrow.struct.conflict.policy", "CONFLICT_APPEND");
        warmUp();
        CountDownLatch finished = new CountDownLatch(1);
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cancel(command, finished)));
        int status;
        try {
            status = run(Console.ofProcess(), args);
        } finally {
            finished.countDown();
        }
        System.exit(status);
    }

    /**
     * Arrow's {@link Schema} builds a JSON mapper when it is first used, which another core can do while the arguments
     * are parsed. No class that this initializes needs Schema in turn, so the two threads cannot deadlock.
     */
    private static void warmUp() {
        Thread thread = new Thread(() -> new Schema(List.of()), "mullion-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    /** On Ctrl-C, lets the command unwind and so remove its temporary files. */
    private static void cancel(Thread command, CountDownLatch finished) {
        command.interrupt();
        try {
            finished.await(CLEAN_UP_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs a command and returns its exit status. */
    static int run(Console console, String... args) {
        return run(console, step -> {}, args);
    }

    /** @param steps hears how far a run with a state has come in writing its files */
    static int run(Console console, Consumer<StreamJob.Step> steps, String... args) {
        Main main = new Main();
        CommandLine line = new CommandLine(main)
                .addSubcommand(new RunCommand(console, steps))
                .addSubcommand(new ShowCommand(console))
                .addSubcommand(new ExplainCommand(console))
                .addSubcommand(new FunctionsCommand(console))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(Console.writer(console.out()))
                .setErr(Console.writer(console.err()))
                .setParameterExceptionHandler((e, arguments) -> misuse(e, console))
                .setExecutionExceptionHandler((e, command, parsed) -> main.fail(e, console));
        if (args.length == 0) {
            line.usage(line.getErr());
            return Failure.BAD_REQUEST;
        }
        try {
            return line.execute(args);
        } catch (OutOfMemoryError e) {
            return main.fail(e, console);
        }
    }

    private static int misuse(ParameterException e, Console console) {
        String command = e.getCommandLine().getCommandSpec().qualifiedName();
        console.report(String.valueOf(e.getMessage()).replaceFirst("^Error: ", "") + "\nSee '" + command + " --help'.");
        return Failure.BAD_REQUEST;
    }

    private int fail(Throwable e, Console console) {
        Failure failure = Failure.of(e);
        failure.message().ifPresent(console::report);
        if (stackTrace) {
            e.printStackTrace(Console.writer(console.err()));
        }
        return failure.status();
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "mullion "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
