package dev.mullion.io.csv;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;

/** Seeded cells of every kind that the rules tell apart, and near misses of them. */
final class RandomCells {
    static final List<String> DATE_PATTERNS = List.of(
            "yyyy-MM-dd",
            "yyyy/M/d",
            "dd/MM/yyyy",
            "M/d/yyyy",
            "d.M.yyyy",
            "dd-MM-yy",
            "d MMM yyyy",
            "d-MMM-yyyy",
            "MMMM d, yyyy",
            "MMM d[,] yyyy",
            "MMM yyyy",
            "M/yyyy",
            "yyyyMMdd",
            "ddMMMyy",
            "d[.]M[.]yyyy",
            "dd MM yyyy",
            "EEE, d MMM yyyy",
            "yyyy-dd-MM",
            "yyyy-MM-dd'T'HH:mm:ss.SSS",
            "dd/MM/yyyy H:mm",
            "M/d/yyyy h:mm:ss a");

    private static final String TYPOS = "0123456789012.,,-+/: eEaTZ\u00A0\u2003é";

    private final Random random;

    RandomCells(Random random) {
        this.random = random;
    }

    String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** One kind of cell, as a column has. */
    Supplier<String> anyKind() {
        String pattern = DATE_PATTERNS.get(random.nextInt(DATE_PATTERNS.size()));
        int style = random.nextInt(12);
        return switch (random.nextInt(8)) {
            case 0, 1, 2 -> () -> number(style);
            case 3 -> () -> date(pattern);
            case 4 -> () -> date(pattern) + (style < 6 ? " " + time() : "T" + time() + offset());
            case 5 -> style < 8 ? this::time : () -> pick("true", "FALSE", "NA");
            case 6 -> this::text;
            default -> this::number;
        };
    }

    String number() {
        return number(random.nextInt(12));
    }

    private String number(int style) {
        double value = random.nextGaussian() * Math.pow(10, random.nextInt(-8, 12));
        return switch (style) {
            case 0 -> Integer.toString(random.nextInt(-300, 300));
            case 1 -> pick("", "-", "+") + new BigInteger(random.nextInt(1, 135), random);
            case 2 ->
                BigInteger.TWO
                        .pow(random.nextInt(66))
                        .multiply(BigInteger.valueOf(random.nextInt(-1, 2)))
                        .add(BigInteger.valueOf(random.nextInt(-1, 2)))
                        .toString();
            case 3 -> Double.toString(value);
            case 4 -> Double.toString(Double.longBitsToDouble(random.nextLong()));
            case 5 ->
                new BigDecimal(value)
                        .round(new MathContext(random.nextInt(1, 23)))
                        .toString();
            case 6 -> String.format(Locale.ROOT, "%,." + random.nextInt(4) + "f", value);
            case 7 -> String.format(Locale.GERMANY, "%,." + random.nextInt(4) + "f", value);
            case 8 ->
                BigDecimal.valueOf(random.nextLong() >> random.nextInt(14), random.nextInt(22))
                        .toPlainString();
            case 9 -> random.nextInt(1, 999) + pick(".", ",") + random.nextInt(100, 999);
            case 10 -> Double.toString(Math.scalb(1.0, random.nextInt(-80, 80)));
            default ->
                pick(
                        "NaN",
                        "-inf",
                        "+Infinity",
                        "-0",
                        "0.0",
                        "-0e5",
                        ".5",
                        "5.",
                        "1e999",
                        "0.000000000000000000",
                        "3.0");
        };
    }

    String date(String pattern) {
        int year = random.nextInt(8) == 0 ? random.nextInt(1, 10_000) : random.nextInt(1960, 2030);
        LocalDateTime moment = LocalDateTime.of(year, random.nextInt(1, 13), 1, 0, 0)
                .plusDays(random.nextInt(random.nextBoolean() ? 12 : 31))
                .plusNanos(random.nextLong(86_400_000_000_000L));
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(moment);
    }

    String time() {
        return pick("0", "00", "8", "09", "12", "13", "23") + ":" + pick("00", "05", "59")
                + pick("", "", ":00", ":59", ":10.5", ":10,123456", ":01.123456789")
                + pick("", "", "", "", "", " PM", "am", "\u202Fpm");
    }

    String offset() {
        return pick("Z", " UTC", "+02:00", "-0530", "+01", " -18:00", "+18:01");
    }

    String text() {
        return pick("", "", "", "Mon, ", "Пн ", "$", "€ ", "(", "id-")
                + pick("1", "12", "1st ", "3.", "2024", "10.0.0.", "1 234", "١٢", "", "5/", "11-")
                + pick("", "MÄRZ ", "Sept. ", "mai", "Main St ", "年3月", "/", "-", "ſep", "e")
                + pick("", "5", "2024", "1999", "2124", "5%", "3/24", "2024 10:00", "7)");
    }

    /** The cell with a character added, dropped or changed. It is not blank, and has no space around it. */
    String mistyped(String cell) {
        int at = random.nextInt(cell.length() + 1);
        String added = random.nextInt(3) == 0 ? "" : String.valueOf(TYPOS.charAt(random.nextInt(TYPOS.length())));
        return orLetter(
                cell.substring(0, at) + added + cell.substring(Math.min(cell.length(), at + random.nextInt(2))));
    }

    String oftenMistyped(String cell) {
        return random.nextBoolean() ? mistyped(cell) : orLetter(cell);
    }

    static String orLetter(String cell) {
        return cell.isBlank() ? "x" : cell.strip();
    }
}
