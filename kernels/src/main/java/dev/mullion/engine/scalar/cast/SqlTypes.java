package dev.mullion.engine.scalar.cast;

import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.scalar.number.Int128;
import dev.mullion.model.RequestException;
import dev.mullion.model.U4;
import dev.mullion.model.tree.Spelling;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The types that {@code CAST} knows, by their SQL and their Arrow names. */
public final class SqlTypes {
    private static final Pattern DECIMAL =
            Pattern.compile("(?:decimal|numeric|decimal128)(?: ?\\( ?(\\d{1,3}) ?(?:, ?(\\d{1,3}) ?)?\\))?");
    private static final Map<String, ValueType> BY_NAME = new LinkedHashMap<>();

    static {
        add(ValueType.BOOLEAN, "boolean", "bool");
        add(integer(8, true), "tinyint", "int1");
        add(integer(16, true), "smallint", "int2", "int16");
        add(integer(32, true), "integer", "int", "int4", "int32");
        // As in PostgreSQL and DuckDB, int8 counts bytes.
        add(ValueType.INT64, "bigint", "long", "int8", "int64");
        add(ValueType.of(U4.field(""), null), "u4");
        add(integer(8, false), "utinyint", "uint8");
        add(integer(16, false), "usmallint", "uint16");
        add(integer(32, false), "uinteger", "uint32");
        add(ValueType.UINT64, "ubigint", "uint64");
        add(ValueType.decimal(38, 0), "hugeint");
        add(ValueType.of(new ArrowType.FloatingPoint(FloatingPointPrecision.HALF)), "float16");
        add(
                ValueType.of(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
                "real",
                "float",
                "float4",
                "float32");
        add(ValueType.FLOAT64, "double", "double precision", "float8", "float64");
        add(ValueType.TEXT, "varchar", "text", "string", "utf8", "char", "character varying");
        add(ValueType.BINARY, "blob", "binary", "bytea");
        add(ValueType.DATE32, "date", "date32");
        add(ValueType.of(new ArrowType.Time(TimeUnit.MICROSECOND, 64)), "time");
        add(
                ValueType.timestamp(TimeUnit.MICROSECOND, null),
                "timestamp",
                "datetime",
                "timestamp_us",
                "timestamp without time zone");
        add(ValueType.timestamp(TimeUnit.SECOND, null), "timestamp_s");
        add(ValueType.timestamp(TimeUnit.MILLISECOND, null), "timestamp_ms");
        add(ValueType.timestamp(TimeUnit.NANOSECOND, null), "timestamp_ns");
        add(ValueType.timestamp(TimeUnit.MICROSECOND, "UTC"), "timestamptz", "timestamp with time zone");
        add(ValueType.duration(TimeUnit.MICROSECOND), "interval", "duration");
    }

    private SqlTypes() {}

    private static ValueType integer(int bits, boolean signed) {
        return ValueType.of(new ArrowType.Int(bits, signed));
    }

    private static void add(ValueType type, String... names) {
        Stream.of(names).forEach(name -> BY_NAME.put(name, type));
    }

    public static ValueType named(String written) {
        String name = written.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\s+", " ")
                .replaceFirst("^(varchar|char|character varying) ?\\(\\d+\\)$", "text");
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int precision = decimal.group(1) == null ? 18 : Integer.parseInt(decimal.group(1));
            int scale =
                    decimal.group(1) == null ? 3 : decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
            if (precision < 1 || precision > Int128.PRECISION || scale > precision) {
                throw new RequestException(
                        "a decimal needs a precision from 1 to 38 and a scale no greater, not " + written);
            }
            return ValueType.decimal(precision, scale);
        }
        ValueType type = BY_NAME.get(name);
        if (type == null) {
            throw new RequestException("unknown type \"" + written + "\"" + Spelling.hint(name, BY_NAME.keySet()));
        }
        return type;
    }
}
