package dev.mullion.io.parquet.read;

import static org.apache.arrow.memory.util.MemoryUtil.copyMemory;
import static org.apache.arrow.memory.util.MemoryUtil.getByte;

import java.io.IOException;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Decodes one column chunk into levels and values, some whole rows at a time. */
final class ChunkReader implements AutoCloseable {
    private static final int BLOCK = ValueDecoder.BLOCK;

    private final Node.Leaf leaf;
    private final PageReader pages;
    private final Arena memory;
    private final Bytes lastValue;

    /** Repetition levels are decoded ahead, because only the start of the next row shows where one ends. */
    private final Bytes lookahead;

    private PageCursor upcoming = new PageCursor(0, 0);

    /** For an Arrow dictionary column, whose values are read as 32-bit indices into this. */
    private final @Nullable DictionaryBuilder builder;

    private final Values unencoded;
    private @Nullable Values dictionary;
    private @Nullable DataPage page;
    private long leftInChunk;
    private int leftInPage;
    private long bytesPerRow;

    /** @param dictionary the new entries that the values are indices of, if they have changed */
    record Rows(Levels levels, Values values, @Nullable Values dictionary) {}

    /** Takes over the arena, unless it fails. */
    ChunkReader(Node.Leaf leaf, long count, PageReader pages, Arena memory) {
        this.leaf = leaf;
        this.pages = pages;
        this.memory = memory;
        leftInChunk = count;
        lastValue = memory.empty(0);
        lookahead = memory.sized(leaf.repetition() == 0 ? 0 : BLOCK);
        unencoded = new Values(Values.VARIABLE, 0, 0, memory);
        DictionaryEncoding encoding = leaf.field().getDictionary();
        builder = encoding == null ? null : new DictionaryBuilder(encoding.getIndexType(), memory);
    }

    Rows read(int rows, Arena arena) throws IOException {
        Values values = new Values(builder == null ? leaf.width() : Integer.BYTES, rows, bytesPerRow * rows, arena);
        Bytes definitions = arena.empty(leaf.definition() == 0 ? 0 : rows);
        Bytes repetitions = arena.empty(0);
        int count = 0;
        int unstarted = rows;
        while (leftInChunk > 0 && (unstarted > 0 || leaf.repetition() > 0)) {
            DataPage current = currentPage();
            int taken;
            if (current.repetitions == null) {
                taken = Math.min(Math.min(leftInPage, BLOCK), unstarted);
                unstarted -= taken;
            } else {
                long before = repetitions.size();
                unstarted -= takeRepetitions(current.repetitions, unstarted, repetitions);
                taken = (int) (repetitions.size() - before);
            }
            if (taken == 0) {
                break;
            }
            count = Levels.checkedCount((long) count + taken);
            current.read(taken, definitions, values);
            leftInPage -= taken;
            leftInChunk -= taken;
        }
        Damage.unless(unstarted == 0, "it has fewer rows than its row group");
        Damage.unless(repetitions.size() == 0 || getByte(repetitions.address()) == 0, "it starts inside a row");
        bytesPerRow = (values.data().size() + rows - 1) / rows;
        Levels levels = new Levels(definitions, repetitions, count, values.count() == count);
        return new Rows(levels, values, builder == null ? null : builder.changedEntries(arena));
    }

    void checkExhausted() {
        Damage.unless(leftInChunk == 0, "it has more rows than its row group");
    }

    /** Moves levels out of the lookahead, up to the start of a row too many. Returns how many rows they start. */
    private int takeRepetitions(LevelDecoder decoder, int rows, Bytes into) {
        if (upcoming.remaining() == 0) {
            int count = Math.min(leftInPage, BLOCK);
            decoder.readLevels(lookahead.address(), count, leaf.repetition());
            upcoming = new PageCursor(lookahead.address(), count);
        }
        long levels = upcoming.take(0);
        int available = (int) upcoming.remaining();
        int started = 0;
        int count = 0;
        for (; count < available; count++) {
            if (getByte(levels + count) == 0) {
                if (started == rows) {
                    break;
                }
                started++;
            }
        }
        copyMemory(upcoming.take(count), into.append(count), count);
        return started;
    }

    private DataPage currentPage() throws IOException {
        while (page == null || leftInPage == 0) {
            PageReader.Page next = pages.next();
            PageHeader header = next.header();
            if (header.type == PageType.DICTIONARY_PAGE) {
                readDictionary(present(header.dictionary_page_header), next.content());
            } else if (header.type == PageType.DATA_PAGE) {
                start(present(header.data_page_header), next.content());
            } else if (header.type == PageType.DATA_PAGE_V2) {
                start(present(header.data_page_header_v2), next.content());
            }
        }
        return page;
    }

    private static <T> T present(@Nullable T header) {
        if (header == null) {
            throw new Damage("a page header does not match its type");
        }
        return header;
    }

    private void readDictionary(DictionaryPageHeader header, PageCursor content) {
        Damage.unless(dictionary == null, "it has two dictionary pages");
        Damage.unless(
                header.encoding == Encoding.PLAIN || header.encoding == Encoding.PLAIN_DICTIONARY,
                "its dictionary page is not plain");
        int count = header.num_values;
        Damage.unless(count >= 0, "a page has a negative number of values");
        int width = builder == null ? leaf.width() : Integer.BYTES;
        int plausible = (int) Math.min(count, content.remaining() / Math.max(width, Integer.BYTES));
        Values entries = new Values(width, plausible, content.remaining(), memory);
        ValueDecoder decoder = indexing(PlainDecoders.of(leaf.physicalType(), content));
        for (int left = count; left > 0; left -= BLOCK) {
            decoder.read(entries, Math.min(left, BLOCK));
        }
        dictionary = entries;
    }

    private void start(DataPageHeader header, PageCursor content) {
        if (count(header.num_values) > 0) {
            page = new DataPage(
                    levels(header.repetition_level_encoding, content, leaf.repetition()),
                    levels(header.definition_level_encoding, content, leaf.definition()),
                    header.encoding,
                    content);
        }
    }

    private void start(DataPageHeaderV2 header, PageCursor content) {
        if (count(header.num_values) > 0) {
            page = new DataPage(
                    levels(content.split(header.repetition_levels_byte_length), leaf.repetition()),
                    levels(content.split(header.definition_levels_byte_length), leaf.definition()),
                    header.encoding,
                    content);
        }
    }

    private int count(int values) {
        Damage.unless(values >= 0 && values <= leftInChunk, "a page claims more values than its chunk has");
        leftInPage = values;
        return values;
    }

    private @Nullable LevelDecoder levels(Encoding encoding, PageCursor content, int max) {
        return max == 0 ? null : LevelDecoder.of(encoding, content, leftInPage, max);
    }

    private static @Nullable LevelDecoder levels(PageCursor content, int max) {
        return max == 0 ? null : new RleDecoder(content, LevelDecoder.bitWidth(max));
    }

    private ValueDecoder decoder(Encoding encoding, PageCursor content) {
        if (encoding != Encoding.RLE_DICTIONARY && encoding != Encoding.PLAIN_DICTIONARY) {
            return indexing(ValueDecoder.of(encoding, leaf, content, lastValue));
        } else if (dictionary == null) {
            throw new Damage("its dictionary page is missing");
        }
        return new DictionaryDecoder(content, dictionary);
    }

    /** For an Arrow dictionary column, a decoder that gives indices in the place of values. */
    private ValueDecoder indexing(ValueDecoder decoder) {
        DictionaryBuilder distinct = builder;
        if (distinct == null) {
            return decoder;
        }
        return (indices, count) -> {
            unencoded.clear();
            decoder.read(unencoded, count);
            distinct.encode(unencoded, indices);
        };
    }

    @Override
    public void close() {
        memory.close();
    }

    private final class DataPage {
        private final @Nullable LevelDecoder repetitions;
        private final @Nullable LevelDecoder definitions;
        private final Encoding encoding;
        private final PageCursor content;

        /** Made for the first value, because a page of nulls may lack even its encoding's header. */
        private @Nullable ValueDecoder decoder;

        DataPage(
                @Nullable LevelDecoder repetitions,
                @Nullable LevelDecoder definitions,
                Encoding encoding,
                PageCursor content) {
            this.repetitions = repetitions;
            this.definitions = definitions;
            this.encoding = encoding;
            this.content = content;
        }

        void read(int count, Bytes levels, Values values) {
            int defined = definitions == null
                    ? count
                    : definitions.readLevels(levels.append(count), count, leaf.definition());
            if (defined > 0) {
                if (decoder == null) {
                    decoder = decoder(encoding, content);
                }
                decoder.read(values, defined);
            }
        }
    }
}
