package dev.mullion.engine.scalar.text;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.BoundExpr;
import dev.mullion.engine.scalar.Kernels;
import dev.mullion.engine.scalar.ScalarKernel;
import dev.mullion.engine.scalar.cast.Casts;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.engine.scalar.text.TextWriter.Literal;
import dev.mullion.model.RequestException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code to_char} of numbers, by PostgreSQL's simple templates. It lays out the digits that a cast to a decimal gives.
 * A number that does not fit, or is not finite, is written as {@code #} signs.
 */
public final class NumberTemplate implements ScalarKernel {
    private static final int LONGEST_TEMPLATE = 100;
    private static final String TEXT = "([^A-Za-z09.,\"\\\\]*)";
    private static final Pattern TEMPLATE = Pattern.compile("(FM)?" + TEXT + "([09][09,]*)(?:\\.([09]+))?" + TEXT);

    private final boolean isPadded;
    private final Literal before;
    private final String whole;
    private final int wholeDigits;
    private final String fraction;
    private final Literal after;

    private NumberTemplate(Matcher parts) {
        isPadded = parts.group(1) == null;
        before = Literal.of(parts.group(2));
        whole = parts.group(3);
        wholeDigits = whole.replace(",", "").length();
        fraction = Objects.requireNonNullElse(parts.group(4), "");
        after = Literal.of(parts.group(5));
    }

    public static BoundExpr bind(BoundExpr number, String template) {
        if (template.length() > LONGEST_TEMPLATE
                || template.replaceAll("[^09]", "").length() > Int128.PRECISION) {
            throw new RequestException("to_char takes a number pattern of at most " + LONGEST_TEMPLATE
                    + " characters and " + Int128.PRECISION + " digits");
        }
        Matcher parts = TEMPLATE.matcher(
                template.replaceFirst("^fm", "FM").replaceAll("[Dd]", ".").replaceAll("[Gg]", ","));
        int known = parts.lookingAt() ? parts.end() : 0;
        if (known == 0 || known < template.length()) {
            throw new RequestException("to_char does not know the number pattern "
                    + Texts.quote(template.substring(known))
                    + "; it has FM, and the digits 9 and 0 with commas and a point between them");
        }
        NumberTemplate kernel = new NumberTemplate(parts);
        BoundExpr rounded = Casts.orNull(number, ValueType.decimal(Int128.PRECISION, kernel.fraction.length()));
        return Kernels.of(
                "to_char[" + template + "]",
                ValueType.TEXT,
                List.of(number, Casts.to(rounded, ValueType.TEXT)),
                kernel);
    }

    @Override
    public void apply(Lane[] in, int rows, Lane out) {
        System.arraycopy(in[0].valid(), 0, out.valid(), 0, rows);
        TextWriter text = new TextWriter(out);
        for (int i = 0; i < rows; i++) {
            if (out.valid()[i] != 0) {
                write(in[1].bytes(), in[1].values()[i] & -in[1].valid()[i], text.put(before));
                text.put(after).endRow(i);
            }
        }
    }

    /** @param span a plain decimal with the template's places, or empty if there is none */
    private void write(byte[] digits, long span, TextWriter text) {
        int end = Lane.spanStart(span) + Lane.spanLength(span);
        boolean isNegative = span != 0 && digits[Lane.spanStart(span)] == '-';
        int first = Lane.spanStart(span) + (isNegative ? 1 : 0);
        int point = fraction.isEmpty() ? end : end - fraction.length() - 1;
        if (span == 0 || point - first > wholeDigits) {
            writeOverflow(isNegative, text);
            return;
        }
        int shortest = point + 2 + fraction.lastIndexOf('0');
        while (!isPadded && end > shortest && digits[end - 1] == '0') {
            end--;
        }
        // A lone zero before the point is left out, unless nothing else would show.
        int firstShown = digits[first] == '0' && end > point + 1 ? point : first;
        boolean hasStarted = false;
        for (int place = 0, at = point - wholeDigits; place < whole.length(); place++) {
            char pattern = whole.charAt(place);
            if (!hasStarted && (pattern == '0' || (pattern == '9' && at >= firstShown))) {
                writeSign(isNegative, text);
                hasStarted = true;
            }
            if (hasStarted) {
                text.put(pattern == ',' ? ',' : at >= first ? digits[at] : '0');
            } else if (isPadded) {
                text.put(' ');
            }
            at += pattern == ',' ? 0 : 1;
        }
        if (!hasStarted) {
            writeSign(isNegative, text);
        }
        text.put(digits, point, end - point);
    }

    private void writeOverflow(boolean isNegative, TextWriter text) {
        writeSign(isNegative, text);
        for (int place = 0; place < whole.length(); place++) {
            text.put(whole.charAt(place) == ',' ? ',' : '#');
        }
        for (int place = 0; !fraction.isEmpty() && place <= fraction.length(); place++) {
            text.put(place == 0 ? '.' : '#');
        }
    }

    private void writeSign(boolean isNegative, TextWriter text) {
        if (isNegative || isPadded) {
            text.put(isNegative ? '-' : ' ');
        }
    }
}
