package dev.mullion.io.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.column.lane.Lane;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read from bytes is what the rules for strings give. */
class CsvScannersTest {
    private static final Pattern TIME =
            Pattern.compile("(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?(?:\\h?([AaPp])[Mm])?");

    private final Random random = new Random(13);
    private final RandomCells cells = new RandomCells(random);

    /** A cell between others, which a scanner must not read on into. */
    private record Cell(byte[] bytes, int from, int to) {
        long span() {
            return Lane.span(from, to - from);
        }
    }

    private Cell cell(String text) {
        byte[] bytes = ("1" + text + cells.pick("00000000", ":00 PM", ".5e1", ",000", "Z", "m")).getBytes(UTF_8);
        return new Cell(bytes, 1, 1 + text.getBytes(UTF_8).length);
    }

    @ParameterizedTest
    @EnumSource
    void numbersAreTheSame(Notation notation) {
        NumberScanner number = new NumberScanner(notation);
        int survivors = 0;
        for (int i = 0; i < 10_000; i++) {
            String text = cells.oftenMistyped(cells.number());
            Cell cell = cell(text);
            String plain = notation.plain(text);
            if (!number.scan(cell.bytes, cell.from, cell.to)) {
                assertThat(plain).as(text).isNull();
            } else if (number.isModerate()) {
                assertThat(Double.valueOf(number.toDouble())).as(text).isEqualTo(Double.valueOf(plain));
                if (!number.isSpecial() && number.survivesFloat()) {
                    FloatLoss loss = new FloatLoss("v");
                    loss.add(1, text, Objects.requireNonNull(plain));
                    assertThat(loss.warning("in.csv")).isEmpty();
                    survivors++;
                }
            }
        }
        assertThat(survivors).isGreaterThan(2000);
    }

    @Test
    void timesAreTheSame() {
        for (int i = 0; i < 5000; i++) {
            String text = cells.oftenMistyped(cells.time());
            Cell cell = cell(text);
            TimeScanner time = new TimeScanner();
            assertThat(time.scan(cell.bytes, cell.from, cell.to) ? LocalTime.ofNanoOfDay(time.nanoOfDay()) : null)
                    .as(text)
                    .isEqualTo(timeOfDay(text));
        }
    }

    private static @Nullable LocalTime timeOfDay(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            return null;
        }
        int hour = Integer.parseInt(time.group(1));
        int minute = Integer.parseInt(time.group(2));
        int second = Integer.parseInt(Objects.requireNonNullElse(time.group(3), "0"));
        int nanos = Integer.parseInt((Objects.requireNonNullElse(time.group(4), "") + "000000000").substring(0, 9));
        String half = time.group(5);
        return hour > (half == null ? 23 : 12) || minute > 59 || second > 59
                ? null
                : LocalTime.of(
                        half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0), minute, second, nanos);
    }

    @Test
    void aDateThatIsScannedIsTheSame() {
        DateScanner date = new DateScanner();
        for (String pattern : RandomCells.DATE_PATTERNS) {
            DateSpelling given = DateSpelling.of(pattern);
            for (int i = 0; i < 400; i++) {
                String day = cells.date(pattern);
                String text = cells.oftenMistyped(
                        day + cells.pick("", ", " + cells.time(), "T" + cells.time() + cells.offset()));
                Cell cell = cell(text);
                for (DateSpelling spelling : DateSpelling.candidates(i % 2 == 0 ? given : null)) {
                    if (date.scan(spelling, cell.bytes, cell.from, cell.to)) {
                        DateSpelling.Moment moment = Objects.requireNonNull(spelling.parse(text), text);
                        assertThat(List.<Object>of(
                                        date.days(),
                                        date.hasTime(),
                                        date.hasOffset(),
                                        date.midnight() + date.nanoOfDay() / 1_000_000_000,
                                        (int) (date.nanoOfDay() % 1_000_000_000)))
                                .as("%s as %s", text, spelling.pattern())
                                .containsExactly(
                                        moment.date().toEpochDay(),
                                        moment.time() != null,
                                        moment.offset() != null,
                                        moment.instant().getEpochSecond(),
                                        moment.instant().getNano());
                    }
                }
            }
            Cell usual = cell(cells.date(pattern));
            assertThat(date.scan(given, usual.bytes, usual.from, usual.to))
                    .as(pattern)
                    .isEqualTo(!pattern.equals("d[.]M[.]yyyy") && !pattern.startsWith("EEE"));
        }
    }

    @Test
    void resemblanceAndSpacesAreTheSame() {
        Resemblance resemblance = new Resemblance();
        for (int i = 0; i < 20_000; i++) {
            String text = cells.oftenMistyped(
                    i % 2 == 0 ? cells.text() : cells.anyKind().get());
            Cell cell = cell(text);
            assertThat(List.of(
                            resemblance.toNumber(cell.bytes, cell.from, cell.to),
                            resemblance.toDate(cell.bytes, cell.from, cell.to)))
                    .as(text)
                    .isEqualTo(List.of(Notation.resemblesNumber(text), DateSpelling.resemblesDate(text)));
            String padded = cells.pick("", " ", "\u3000\t", "\u00A0")
                    + cells.pick(text, "")
                    + cells.pick("", "\u2003 ", "\u001F");
            Cell around = cell(padded);
            assertThat(CellBytes.string(around.bytes, CellBytes.strip(around.bytes, around.span())))
                    .isEqualTo(padded.strip());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int8",
                "uint16",
                "int64",
                "uint64",
                "u4",
                "float32",
                "float64",
                "decimal(9,2)",
                "decimal(38,6)",
                "date",
                "timestamp"
            })
    void aGivenTypeTakesTheSameValues(String type) {
        ColumnParser column =
                new ColumnParser(0, ColumnTypes.field("v", type), Notation.POINT, DateSpelling.of("yyyy-MM-dd"));
        Scanners scanners = new Scanners(Notation.POINT);
        boolean temporal = type.equals("date") || type.equals("timestamp");
        int taken = 0;
        for (int i = 0; i < 2000; i++) {
            String text = cells.oftenMistyped(
                    temporal
                            ? cells.date("yyyy-MM-dd") + cells.pick("", " " + cells.time() + cells.offset())
                            : cells.number());
            Cell cell = cell(text);
            Lane fast = Lane.over(new long[] {cell.span()}, new byte[] {1});
            Lane careful = Lane.withRoomFor(1);
            boolean fits = new ValueParser(column, cell.bytes, careful, scanners).parseString(text, 0);
            assertThat(new ValueParser(column, cell.bytes, fast, scanners).parse(1))
                    .as(text)
                    .isEqualTo(fits ? 1 : 0);
            if (fits) {
                assertThat(fast.values()[0]).as(text).isEqualTo(careful.values()[0]);
                assertThat(!type.startsWith("decimal") || fast.high()[0] == careful.high()[0])
                        .as(text)
                        .isTrue();
                taken++;
            }
        }
        assertThat(taken).isGreaterThan(20);
    }

    @Test
    void countingAValueIsAsGoodAsAddingIt() {
        for (int column = 0; column < 1500; column++) {
            Notation notation = column % 4 == 0 ? Notation.COMMA : Notation.POINT;
            DateSpelling given =
                    column % 5 == 0 ? DateSpelling.of(cells.pick("yyyyMMdd", "dd/MM/yyyy", "yyyy-dd-MM")) : null;
            Scanners scanners = new Scanners(notation);
            NumberSurvey[] numbers = new NumberSurvey[2];
            boolean unsure = random.nextBoolean();
            Arrays.setAll(numbers, unused -> new NumberSurvey("v", notation, unsure));
            DateSurvey[] dates = {new DateSurvey(given), new DateSurvey(given)};
            Supplier<String> kind = cells.anyKind();
            for (int line = 1; line <= 12; line++) {
                String text = random.nextInt(12) == 0 ? cells.mistyped(kind.get()) : RandomCells.orLetter(kind.get());
                Cell cell = cell(text);
                boolean isNumber = scanners.number().scan(cell.bytes, cell.from, cell.to);
                long[] run = {cell.span()};
                if (numbers[0].countRun(cell.bytes, run, 0, 1, scanners.plain()) == 0
                        && !numbers[0].count(cell.bytes, cell.from, cell.to, isNumber, scanners)) {
                    numbers[0].add(line, text);
                }
                if (!dates[0].count(cell.bytes, cell.from, cell.to, isNumber, scanners)) {
                    dates[0].add(line, text);
                }
                numbers[1].add(line, text);
                dates[1].add(line, text);
                assertThat(outcome(numbers[0], dates[0], line)).as(text).isEqualTo(outcome(numbers[1], dates[1], line));
            }
        }
    }

    private static List<@Nullable Object> outcome(NumberSurvey numbers, DateSurvey dates, int values) {
        return Arrays.asList(
                numbers.applies(values)
                        ? Arrays.asList(
                                numbers.type(), numbers.doubt(), numbers.loss().warning("in.csv"))
                        : null,
                dates.applies(values),
                dates.type(),
                dates.doubt(),
                dates.spelling());
    }
}
