package dev.mullion.cli;

import com.sun.management.OperatingSystemMXBean;
import dev.mullion.model.Options;
import dev.mullion.model.RequestException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much of the machine a run may use. */
final class ResourceArguments {
    private static final Pattern SIZE = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([kmgt])(?:i?b)?");

    @Option(names = "--threads", paramLabel = "N", description = "Threads to use (default: all cores).")
    int threads = Options.defaults().threads();

    @Option(
            names = "--memory-limit",
            paramLabel = "SIZE",
            description = "Memory for data, such as 512m or 4g, past which temporary files are used"
                    + " (default: half of the machine's).")
    @Nullable
    String memoryLimit;

    @Option(names = "--temp-dir", paramLabel = "DIR", description = "Where temporary files go (default: the system's).")
    @Nullable
    Path tempDirectory;

    Options options() {
        Options options = Options.defaults()
                .withThreads(threads)
                .withMemoryLimit(memoryLimit == null ? machineMemory() / 2 : bytes(memoryLimit));
        if (tempDirectory == null) {
            return options;
        } else if (!Files.isDirectory(tempDirectory) || !Files.isWritable(tempDirectory)) {
            throw new RequestException("--temp-dir " + tempDirectory + " is not a folder that can be written to");
        }
        return options.withTempDirectory(tempDirectory);
    }

    /** Units count in 1,024s. One is required, as a bare 512 is more likely a slip than a number of bytes. */
    static long bytes(String text) {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new RequestException("--memory-limit takes a size such as 512m or 4g, not '" + text + "'");
        }
        long unit = 1024L << (10 * "kmgt".indexOf(size.group(2)));
        return new BigDecimal(size.group(1))
                .multiply(BigDecimal.valueOf(unit))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    /** In a container, the container's. */
    private static long machineMemory() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }
}
