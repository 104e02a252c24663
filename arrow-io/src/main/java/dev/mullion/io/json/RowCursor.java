package dev.mullion.io.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.mullion.engine.column.type.TypeNames;
import dev.mullion.io.csv.CsvSettings;
import dev.mullion.io.csv.KnownColumns;
import dev.mullion.model.DataException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.CharBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** One pass over the tokens of a file of rows, which are the objects of one array, or objects one after another. */
final class RowCursor {
    private static final int MAX_STRING_CHARS = 1 << 24;

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MAX_STRING_CHARS)
                    .build())
            .build();

    /** What Jackson's messages say to programmers. */
    private static final Pattern JACKSON_ADVICE = Pattern.compile(
            " \\((?:for \\w+ starting at|not recognized as one since|consider enabling).*|: enable `.*|, from `[^`]*`");

    /** Takes a row from its opening brace to its closing one. */
    interface RowHandler {
        void handle() throws IOException;
    }

    private enum Framing {
        UNKNOWN,
        SEQUENCE,
        ARRAY,
        AFTER_ARRAY
    }

    private final String name;
    private final Charset encoding;
    private final KnownColumns known;
    private final DecodingReader reader;
    private final JsonParser parser;
    private Framing framing = Framing.UNKNOWN;
    private long rows;
    private long items;

    RowCursor(SeekableByteChannel file, String name, CsvSettings settings) throws IOException {
        this.name = name;
        this.encoding = settings.encoding();
        this.known = settings.known();
        this.reader = new DecodingReader(file, encoding);
        this.parser = JSON.createParser(reader);
    }

    /** Hands over the next row, if there is one. Faults of syntax and of encoding become refusals here. */
    boolean nextRow(RowHandler handler) throws IOException {
        try {
            if (!startRow()) {
                return false;
            }
            handler.handle();
            return true;
        } catch (JsonProcessingException | CharacterCodingException fault) {
            throw place(parser.currentLocation()).refusal(explain(fault));
        }
    }

    private boolean startRow() throws IOException {
        JsonToken token = parser.nextToken();
        if (framing == Framing.UNKNOWN) {
            if (token == null && known.isEmpty()) {
                throw new DataException("the input is empty", name, null);
            }
            framing = token == JsonToken.START_ARRAY ? Framing.ARRAY : Framing.SEQUENCE;
            token = framing == Framing.ARRAY ? parser.nextToken() : token;
        }
        if (token == JsonToken.END_ARRAY) {
            framing = Framing.AFTER_ARRAY;
            if (parser.nextToken() != null) {
                throw place().refusal(textAfterArray());
            }
            return false;
        } else if (token == null) {
            return false;
        }
        rows++;
        if (token != JsonToken.START_OBJECT) {
            throw place().refusal("a row must be an object, but this is " + shown() + "; " + Messages.AS_RECORDS);
        }
        return true;
    }

    private String explain(IOException fault) {
        if (framing == Framing.AFTER_ARRAY) {
            return textAfterArray();
        } else if (reader.hasEnded()) {
            return "the file ends in the middle of its JSON; is it cut short?";
        } else if (fault instanceof JsonProcessingException syntax
                && !syntax.getOriginalMessage().contains("code 0)")) {
            return "this cannot be read as JSON: "
                    + JACKSON_ADVICE.matcher(syntax.getOriginalMessage()).replaceAll("");
        }
        // Zeros are what UTF-16 looks like in a narrower encoding.
        return "this is not " + encoding.name()
                + " text; name its encoding with --encoding, such as windows-1252 or UTF-16";
    }

    private static String textAfterArray() {
        return "there is more text after the array of rows; keep one array in a file";
    }

    /** Moves to the value of the object's next key, or returns null at its end. */
    @Nullable
    String nextKey() throws IOException {
        String key = parser.nextFieldName();
        if (key != null) {
            parser.nextToken();
        }
        return key;
    }

    /** Moves to the array's next item, or returns false at its end. */
    boolean nextItem() throws IOException {
        boolean found = parser.nextToken() != JsonToken.END_ARRAY;
        items += found ? 1 : 0;
        return found;
    }

    /** Moves to the end of the current value. Its items are counted as if it had been read. */
    void skip() throws IOException {
        if (token() == JsonToken.START_ARRAY) {
            while (nextItem()) {
                skip();
            }
        } else if (token() == JsonToken.START_OBJECT) {
            while (nextKey() != null) {
                skip();
            }
        }
    }

    JsonToken token() {
        return parser.currentToken();
    }

    /** Whether the value is an integer of so few digits that a long is sure to hold it. */
    boolean isShortInteger() throws IOException {
        return token() == JsonToken.VALUE_NUMBER_INT && parser.getTextLength() <= 18;
    }

    long longValue() throws IOException {
        return parser.getLongValue();
    }

    double doubleValue() throws IOException {
        return parser.getDoubleValue();
    }

    /** A string's content or another scalar's spelling, until the cursor moves. */
    CharBuffer chars() throws IOException {
        return CharBuffer.wrap(parser.getTextCharacters(), parser.getTextOffset(), parser.getTextLength());
    }

    /** A string's content, or the JSON of any other value, to whose end the cursor moves. */
    String text() throws IOException {
        if (token().isScalarValue()) {
            return parser.getText();
        }
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            copyTo(json);
        }
        return text.toString();
    }

    private void copyTo(JsonGenerator json) throws IOException {
        switch (token()) {
            case START_ARRAY -> {
                json.writeStartArray();
                while (nextItem()) {
                    copyTo(json);
                }
                json.writeEndArray();
            }
            case START_OBJECT -> {
                json.writeStartObject();
                for (String key = nextKey(); key != null; key = nextKey()) {
                    json.writeFieldName(key);
                    copyTo(json);
                }
                json.writeEndObject();
            }
            case VALUE_STRING -> json.writeString(parser.getText());
            default -> json.writeRawValue(parser.getText());
        }
    }

    /** Refuses half of a surrogate pair, which JSON can spell but UTF-8 cannot hold. */
    void checkUnicode(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (Character.isSurrogate(unit)
                    && (++i == text.length() || !Character.isSurrogatePair(unit, text.charAt(i)))) {
                throw place().refusal("\\u" + Integer.toHexString(unit)
                        + " is half of a character (a lone surrogate); correct or remove it");
            }
        }
    }

    /** The current value, for a message. */
    String shown() throws IOException {
        return switch (token()) {
            case START_ARRAY -> "an array";
            case START_OBJECT -> "an object";
            case VALUE_STRING -> Messages.quote(parser.getText());
            default -> Messages.shorten(parser.getText());
        };
    }

    /** The error for a current value that its column's type cannot hold. */
    DataException misfit(Field column) throws IOException {
        return place().refusal("column " + Messages.quote(column.getName()) + ": " + shown() + " does not fit "
                + TypeNames.of(column) + known.advice(column.getName(), parser.getText()));
    }

    Place place() {
        return place(parser.currentTokenLocation());
    }

    private Place place(JsonLocation location) {
        return new Place(name, known.linesBefore() + Integer.toUnsignedLong(location.getLineNr()), rows);
    }

    /** Whether all that has been met is one object, with no array around it. */
    boolean isLoneObject() {
        return framing == Framing.SEQUENCE && rows == 1;
    }

    /** The number of items so far in all the arrays within rows. */
    long itemsRead() {
        return items;
    }

    long charsRead() {
        return parser.currentLocation().getCharOffset();
    }

    long bytesRead() {
        return reader.bytesRead();
    }
}
