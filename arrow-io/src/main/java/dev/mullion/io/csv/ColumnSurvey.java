package dev.mullion.io.csv;

import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.io.text.Cells;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Finds a column's type from all of its values. The rules are written for strings, but only the few values that may
 * change the outcome are made into strings. Each thread surveys its own chunks, and the surveys are merged.
 */
final class ColumnSurvey {
    private final int position;
    private final String name;
    private final @Nullable String givenType;
    private final KnownColumns earlier;
    private final @Nullable Field known;
    private final Notation notation;
    private final NumberSurvey numbers;
    private final DateSurvey dates;
    private boolean empty = true;
    private long values;
    private long booleans;
    private long times;
    private long firstPaddedLine = Long.MAX_VALUE;
    private @Nullable String firstPadded;

    /** In a column that is known as numbers, the first value such as 007. */
    private @Nullable Doubt firstCode;

    ColumnSurvey(int position, String name, CsvSettings settings, char delimiter) {
        this.position = position;
        this.name = name;
        this.givenType = settings.types().get(name);
        this.earlier = settings.known();
        this.known = givenType == null ? earlier.field(name) : null;
        this.notation = settings.notation();
        this.numbers = new NumberSurvey(name, notation, delimiter == ';');
        this.dates = new DateSurvey(settings.dateFormat());
    }

    /** Chunks must come in the order of the file. */
    void add(Chunk chunk, Scanners scanners) {
        int rows = chunk.rows();
        long[] cells = scanners.cells().reset(rows).values();
        chunk.column(position, cells);
        for (int row = 0; (row = countRun(chunk.bytes(), cells, row, rows, scanners)) < rows; row++) {
            addCell(chunk, row, cells[row], scanners);
        }
    }

    /** Counts the plainest values of the kind that the column has had so far, and returns the row of the next other. */
    private int countRun(byte[] bytes, long[] cells, int from, int to, Scanners scanners) {
        int end;
        if (booleans == values || times == values) {
            end = from;
        } else if (!dates.hasStranger()) {
            end = numbers.hasStranger() ? dates.countRun(bytes, cells, from, to, scanners.date()) : from;
        } else if (numbers.hasStranger()) {
            end = countWords(bytes, cells, from, to, scanners.resemblance());
        } else {
            end = numbers.countRun(bytes, cells, from, to, scanners.plain());
        }
        values += end - from;
        return end;
    }

    /** What starts with a letter is like no number, unless it is one such as NaN. */
    private static int countWords(byte[] bytes, long[] cells, int from, int to, Resemblance resemblance) {
        for (int row = from; row < to; row++) {
            int start = CellBytes.start(cells[row]);
            int end = CellBytes.end(cells[row]);
            int first = end > start ? bytes[start] | 0x20 : 0;
            if (first < 'a'
                    || first > 'z'
                    || bytes[end - 1] <= ' '
                    || ((first == 'i' || first == 'n') && end - start <= "infinity".length())
                    || resemblance.toDate(bytes, start, end)) {
                return row;
            }
        }
        return to;
    }

    private void addCell(Chunk chunk, int row, long cell, Scanners scanners) {
        long text = CellBytes.strip(chunk.bytes(), cell);
        if (text != cell && firstPadded == null) {
            firstPaddedLine = chunk.line(row);
            firstPadded = CellBytes.string(chunk.bytes(), text);
        }
        empty &= CellBytes.isEmpty(text);
        if (!CellBytes.isMissing(chunk.bytes(), CellBytes.start(text), CellBytes.end(text))) {
            addValue(chunk, row, text, scanners);
        }
    }

    private void addValue(Chunk chunk, int row, long text, Scanners scanners) {
        byte[] bytes = chunk.bytes();
        int from = CellBytes.start(text);
        int to = CellBytes.end(text);
        boolean isNumber = scanners.number().scan(bytes, from, to);
        if (known != null
                && firstCode == null
                && to - from > 1
                && bytes[from] == '0'
                && Character.isDigit(bytes[from + 1])) {
            firstCode = new Doubt(chunk.line(row), CellBytes.string(bytes, text), "would lose its leading zeros in");
        }
        if (!numbers.count(bytes, from, to, isNumber, scanners)) {
            numbers.add(chunk.line(row), CellBytes.string(bytes, text));
        }
        if (!dates.count(bytes, from, to, isNumber, scanners)) {
            dates.add(chunk.line(row), CellBytes.string(bytes, text));
        }
        booleans += booleans == values && CellBytes.isBoolean(bytes, from, to) ? 1 : 0;
        times += times == values && scanners.time().scan(bytes, from, to) ? 1 : 0;
        values++;
    }

    /** Takes in a survey of other rows, or returns false if the column must be surveyed anew by one thread. */
    boolean merge(ColumnSurvey other) {
        empty &= other.empty;
        values += other.values;
        booleans += other.booleans;
        times += other.times;
        if (other.firstPaddedLine < firstPaddedLine) {
            firstPaddedLine = other.firstPaddedLine;
            firstPadded = other.firstPadded;
        }
        firstCode = Doubt.earlier(firstCode, other.firstCode);
        numbers.merge(other.numbers);
        return dates.merge(other.dates);
    }

    int position() {
        return position;
    }

    String name() {
        return name;
    }

    boolean isEmpty() {
        return empty;
    }

    /** Whether nothing, neither a value nor the user, says what type the column has. */
    boolean isUntyped() {
        return values == 0 && givenType == null && known == null;
    }

    boolean isInferred() {
        return givenType == null;
    }

    /** Whether the column is taken for numbers, booleans or times, which would not be written back as they were typed. */
    boolean hasManySpellings() {
        ArrowType type = inferredType();
        return isInferred()
                && (Cells.isNumber(Field.nullable(name, type))
                        || type instanceof ArrowType.Bool
                        || type instanceof ArrowType.Time);
    }

    Optional<String> paddingWarning(String file) {
        return Optional.ofNullable(firstPadded)
                .map(text -> file + ", line " + firstPaddedLine + ": column " + Refusals.quote(name)
                        + " has a value with spaces around it, which is not equal to "
                        + Refusals.quote(text));
    }

    Optional<String> lossWarning(String file) {
        return numbers.loss().warning(file);
    }

    /** Set where the column would be read as text only for want of certainty. */
    @Nullable
    Doubt doubt() {
        return known == null ? doubtOfValues() : null;
    }

    private @Nullable Doubt doubtOfValues() {
        if (givenType != null || dates.fitsGiven()) {
            return null;
        }
        return numbers.applies(values) ? numbers.doubt() : dates.applies(values) ? dates.doubt() : null;
    }

    ColumnParser parser(String file) {
        return new ColumnParser(
                position,
                givenType != null
                        ? givenField(givenType, file)
                        : known != null ? knownField(known, file) : Field.nullable(name, inferredType()),
                notation,
                dates.spelling());
    }

    private ArrowType inferredType() {
        if (values == 0 || doubtOfValues() != null) {
            return ArrowType.Utf8.INSTANCE;
        } else if (dates.fitsGiven()) {
            return dates.type();
        } else if (numbers.applies(values)) {
            return numbers.type();
        }
        return dates.applies(values)
                ? dates.type()
                : times == values
                        ? ColumnTypes.TIME
                        : booleans == values ? ArrowType.Bool.INSTANCE : ArrowType.Utf8.INSTANCE;
    }

    /** The field that earlier rows had, or the nearest that text can be read as. */
    private Field knownField(Field field, String file) {
        if (KnownColumns.isText(field)) {
            return field.getType() instanceof ArrowType.Utf8 ? field : Field.nullable(name, ArrowType.Utf8.INSTANCE);
        } else if (values == 0) {
            return Field.nullable(name, ArrowType.Null.INSTANCE);
        } else if (KnownColumns.isNumber(field)) {
            if (firstCode != null && inferredType() instanceof ArrowType.Utf8) {
                throw Refusals.at(
                        file,
                        firstCode.line(),
                        "column " + Refusals.quote(name) + ": " + Refusals.quote(firstCode.value()) + " "
                                + firstCode.reason() + " " + TypeNames.of(field)
                                + earlier.advice(name, firstCode.value()));
            }
            return field;
        }
        return switch (field.getType().getTypeID()) {
            case Bool -> field;
            case Date -> givenField("date", file);
            case Time -> givenField("time", file);
            case Timestamp -> givenField("timestamp", file);
            default -> Field.nullable(name, inferredType());
        };
    }

    private Field givenField(String type, String file) {
        Field field = ColumnTypes.field(name, type);
        boolean timestamp = field.getType() instanceof ArrowType.Timestamp;
        Doubt doubt = dates.doubt();
        if (doubt != null && (timestamp || field.getType() instanceof ArrowType.Date)) {
            throw doubt.refusal(file, name);
        }
        return timestamp ? Field.nullable(name, dates.timestamp()) : field;
    }
}
