package dev.mullion.cli;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The values of a SQL request's parameters. */
final class ParameterArguments {
    /** Only what a number would spell the same way again, so that 007 stays text. */
    private static final Pattern NUMBER = Pattern.compile("(?!-0(\\.0*)?$)-?(0|[1-9]\\d{0,18})(\\.\\d{1,18})?");

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description = "The value of $NAME in --sql: a plain number, true or false, or else text.")
    Map<String, String> given = new LinkedHashMap<>();

    Map<String, Object> values() {
        Map<String, Object> values = new LinkedHashMap<>();
        given.forEach((name, text) -> values.put(name, valueOf(text)));
        return values;
    }

    private static Object valueOf(String text) {
        if (NUMBER.matcher(text).matches()) {
            return text.contains(".") ? new BigDecimal(text) : new BigInteger(text);
        }
        return text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : text;
    }
}
