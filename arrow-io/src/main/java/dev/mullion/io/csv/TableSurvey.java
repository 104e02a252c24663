package dev.mullion.io.csv;

import dev.mullion.model.DataException;
import dev.mullion.model.RequestException;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The first pass over a CSV file: its shape is checked, and its columns are named and their values surveyed. */
final class TableSurvey {
    private static final int CHUNKS_PER_ROUND = 256;
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private final String file;
    private final CsvSettings settings;
    private final Row header;
    private final Layout layout;
    private final RowSurvey rows;
    private final List<ColumnSurvey> columns;

    TableSurvey(SeekableByteChannel channel, Layout layout, CsvSettings settings, int chunkBytes) throws IOException {
        this.file = layout.name();
        this.settings = settings;
        this.header = layout.header();
        this.layout = layout;
        this.rows = new RowSurvey(file, header, settings.known().linesBefore());
        this.columns = newColumns();
        List<Integer> unmerged = new ArrayList<>();
        List<List<ColumnSurvey>> parts = surveyOnAllThreads(channel, chunkBytes);
        for (int i = 0; i < columns.size(); i++) {
            int column = i;
            if (parts.size() == 1) {
                columns.set(i, parts.get(0).get(i));
            } else if (!parts.stream().allMatch(part -> columns.get(column).merge(part.get(column)))) {
                unmerged.add(i);
            }
        }
        if (!unmerged.isEmpty()) {
            surveyInOrder(new SurveyedChunks(channel, layout, extents()), unmerged);
        }
        checkNames();
    }

    private List<ColumnSurvey> newColumns() {
        return IntStream.range(0, header.cells().size())
                .mapToObj(this::newColumn)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private ColumnSurvey newColumn(int position) {
        String name = header.stripped(position).isEmpty() ? "column" + (position + 1) : header.stripped(position);
        return new ColumnSurvey(position, name, settings, layout.delimiter());
    }

    /** Returns what each thread has found. */
    private List<List<ColumnSurvey>> surveyOnAllThreads(SeekableByteChannel channel, int chunkBytes)
            throws IOException {
        try {
            ChunkCutter cutter = new ChunkCutter(layout.body(channel), layout.dialect(), chunkBytes);
            Pipeline<Surveyor> pipeline = new Pipeline<>(settings.threads(), () -> new Surveyor(cutter));
            // The first chunk is all of a small file, which then starts no thread.
            for (int count = 1; !cutter.isExhausted(); count = CHUNKS_PER_ROUND) {
                pipeline.run(0, count);
            }
            return pipeline.workers().stream().map(worker -> worker.part).toList();
        } catch (CharacterCodingException e) {
            throw layout.notInEncoding();
        }
    }

    private void surveyInOrder(SurveyedChunks chunks, List<Integer> positions) throws IOException {
        positions.forEach(position -> columns.set(position, newColumn(position)));
        Chunk chunk = chunks.newChunk();
        Scanners scanners = new Scanners(settings.notation());
        for (int i = 0; i < chunks.count(); i++) {
            chunks.fetch(i, chunk);
            chunks.split(i, chunk);
            positions.forEach(position -> columns.get(position).add(chunk, scanners));
        }
    }

    private final class Surveyor implements Pipeline.Worker {
        private final ChunkCutter cutter;
        private final Chunk chunk = new Chunk(layout.dialect());
        private final Scanners scanners = new Scanners(settings.notation());
        private final List<ColumnSurvey> part = newColumns();
        private RowSurvey.Findings findings = RowSurvey.Findings.NONE;

        Surveyor(ChunkCutter cutter) {
            this.cutter = cutter;
        }

        @Override
        public void fetch(int piece) throws IOException {
            cutter.next(chunk);
        }

        @Override
        public void process(int piece) {
            chunk.split();
            findings = rows.inspect(chunk);
        }

        @Override
        public void commit(int piece) {
            rows.add(chunk, findings);
        }

        @Override
        public void finish() {
            part.forEach(column -> column.add(chunk, scanners));
        }
    }

    List<Chunk.Extent> extents() {
        return rows.extents();
    }

    /** Only the first column may hold values under no name, as the index of a data frame does. */
    private void checkNames() {
        for (int i = 1; i < columns.size(); i++) {
            if (header.stripped(i).isEmpty() && !columns.get(i).isEmpty()) {
                throw Refusals.at(
                        file,
                        header.line(),
                        "column " + (i + 1)
                                + " has no name; name it, or if this line is a title, pass it with --skip-rows "
                                + header.line());
            }
        }
        List<String> names = columns.stream().map(ColumnSurvey::name).toList();
        for (String name : settings.requiredColumns()) {
            if (!names.contains(name)) {
                throw new RequestException("--types names " + Refusals.quote(name) + ", but the columns of " + file
                        + " are " + String.join(", ", names));
            }
        }
    }

    /** The columns that have a name or a value. */
    List<ColumnSurvey> keptColumns() {
        return columns.stream()
                .filter(column -> !header.stripped(column.position()).isEmpty() || !column.isEmpty())
                .toList();
    }

    DataException refusal(ColumnSurvey column, Doubt doubt) {
        boolean heading =
                doubt.line() == rows.firstLine() && doubt.value().chars().noneMatch(Character::isDigit);
        return (heading ? asHeading(doubt) : doubt).refusal(file, column.name());
    }

    private Doubt asHeading(Doubt doubt) {
        return new Doubt(
                doubt.line(),
                doubt.value(),
                "is unlike the values below it; if this line is the header, pass those above it with --skip-rows "
                        + (doubt.line() - 1) + "; otherwise correct it");
    }

    /** What was read as it stands, but may not be what the user thinks. */
    List<String> warnings(List<ColumnParser> parsers) {
        List<String> warnings = new ArrayList<>(rows.warnings());
        List<String> typedHeadings = parsers.stream()
                .filter(parser -> !(parser.field().getType() instanceof ArrowType.Utf8)
                        || ColumnParser.isVerbatim(parser.field()))
                .map(parser -> header.stripped(parser.position()))
                .toList();
        if (!typedHeadings.isEmpty()
                && typedHeadings.stream()
                        .allMatch(text -> Notation.resemblesNumber(text)
                                || DateSpelling.resemblesDate(text)
                                || TimeScanner.parse(text) != null)
                && !typedHeadings.stream().allMatch(YEAR.asMatchPredicate())) {
            warnings.add(file + ", line " + header.line()
                    + ": this looks like data, and is read as the names of the columns");
        }
        return warnings;
    }
}
