package dev.mullion.io.parquet.read;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;

/** A column of a random type, which adds random values to parquet-java's rows and says how each should read. */
record RandomColumn(String declaration, Filler filler) {
    interface Filler {
        String add(Group parent);
    }

    /** Up to {@code depth} lists, maps and structs around a primitive. */
    static RandomColumn of(String name, int depth, Random random) {
        if (random.nextBoolean()) {
            return required(name, depth, random);
        }
        RandomColumn value = required(name, depth, random);
        int percentNull = new int[] {0, 1, 50, 99}[random.nextInt(4)];
        return new RandomColumn(
                value.declaration.replaceFirst("required", "optional"),
                parent -> random.nextInt(100) < percentNull ? "null" : value.filler.add(parent));
    }

    private static RandomColumn required(String name, int depth, Random random) {
        if (depth == 0) {
            return primitive(name, random.nextInt(11), random);
        }
        RandomColumn first = primitive("key", random.nextInt(11), random);
        RandomColumn second = of("value", depth - 1, random);
        String members = first.declaration + second.declaration;
        Filler pair = group -> "{key: " + first.filler.add(group) + ", value: " + second.filler.add(group) + "}";
        return switch (random.nextInt(3)) {
            case 0 ->
                new RandomColumn("required group " + name + " {" + members + "}", row -> pair.add(row.addGroup(name)));
            case 1 -> repeated(name, "MAP", members, pair, random);
            default -> repeated(name, "LIST", second.declaration, second.filler, random);
        };
    }

    private static RandomColumn repeated(String name, String kind, String members, Filler entry, Random random) {
        return new RandomColumn(
                "required group " + name + " (" + kind + ") { repeated group entry {" + members + "} }", parent -> {
                    Group list = parent.addGroup(name);
                    StringJoiner text = new StringJoiner(", ", "[", "]");
                    for (int left = random.nextInt(4); left > 0; left--) {
                        text.add(entry.add(list.addGroup("entry")));
                    }
                    return text.toString();
                });
    }

    /** Its numbers are of a random size, so that some columns keep their dictionary and some fall back. */
    static RandomColumn primitive(String name, int kind, Random random) {
        int shift = new int[] {0, 3, 40, 55, 61}[random.nextInt(5)];
        LongSupplier numbers = () -> random.nextLong() >> shift;
        Function<String, String> declare = type -> "required " + type.formatted(name) + ";";
        return switch (kind) {
            case 0 ->
                new RandomColumn(declare.apply("boolean %s"), row -> {
                    boolean value = numbers.getAsLong() < 0;
                    row.add(name, value);
                    return String.valueOf(value);
                });
            case 1 ->
                new RandomColumn(declare.apply("int32 %s"), row -> {
                    int value = (int) numbers.getAsLong();
                    row.add(name, value);
                    return String.valueOf(value);
                });
            case 2 ->
                new RandomColumn(declare.apply("int64 %s"), row -> {
                    long value = numbers.getAsLong();
                    row.add(name, value);
                    return String.valueOf(value);
                });
            case 3 ->
                new RandomColumn(declare.apply("float %s"), row -> {
                    float value = (short) numbers.getAsLong() / 4f;
                    row.add(name, value);
                    return String.valueOf(value);
                });
            case 4 ->
                new RandomColumn(declare.apply("double %s"), row -> {
                    double value = (short) numbers.getAsLong() / 8.0;
                    row.add(name, value);
                    return String.valueOf(value);
                });
            case 5 ->
                new RandomColumn(declare.apply("binary %s (STRING)"), row -> {
                    long number = numbers.getAsLong();
                    String value = ("é" + number).repeat((int) (number & 3));
                    row.add(name, value);
                    return value;
                });
            case 6 ->
                new RandomColumn(declare.apply("fixed_len_byte_array(3) %s"), row -> {
                    byte[] value = bigEndian(numbers.getAsLong(), 3);
                    row.add(name, Binary.fromConstantByteArray(value));
                    return "0x" + HexFormat.of().formatHex(value);
                });
            case 7 ->
                new RandomColumn(declare.apply("fixed_len_byte_array(11) %s (DECIMAL(25,2))"), row -> {
                    long value = numbers.getAsLong();
                    row.add(name, Binary.fromConstantByteArray(bigEndian(value, 11)));
                    return BigDecimal.valueOf(value, 2).toPlainString();
                });
            case 8 ->
                new RandomColumn(declare.apply("binary %s (DECIMAL(60,3))"), row -> {
                    BigInteger value = BigInteger.valueOf(numbers.getAsLong()).pow(3);
                    row.add(name, Binary.fromConstantByteArray(value.toByteArray()));
                    return new BigDecimal(value, 3).toPlainString();
                });
            case 9 ->
                new RandomColumn(declare.apply("int32 %s (INTEGER(16,true))"), row -> {
                    short value = (short) numbers.getAsLong();
                    row.add(name, value);
                    return String.valueOf(value);
                });
            default ->
                new RandomColumn(declare.apply("int64 %s (DECIMAL(18,4))"), row -> {
                    long value = numbers.getAsLong() / 10;
                    row.add(name, value);
                    return BigDecimal.valueOf(value, 4).toPlainString();
                });
        };
    }

    private static byte[] bigEndian(long value, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[length - 1 - i] = (byte) (value >> Math.min(63, 8 * i));
        }
        return bytes;
    }

    /** One column of each primitive kind, and some nested ones. */
    static List<RandomColumn> table(Random random) {
        List<RandomColumn> columns = new ArrayList<>();
        for (int i = 0; i < 11; i++) {
            columns.add(primitive("p" + i, i, random));
            columns.add(of("c" + i, Math.max(0, i - 7), random));
        }
        return columns;
    }

    static String declare(List<RandomColumn> columns) {
        return columns.stream().map(RandomColumn::declaration).collect(Collectors.joining());
    }

    static String fill(List<RandomColumn> columns, Group row) {
        StringJoiner cells = new StringJoiner("|");
        columns.forEach(column -> cells.add(column.filler.add(row)));
        return cells.toString();
    }
}
