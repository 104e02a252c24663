package dev.mullion.io.json;

import org.jspecify.annotations.Nullable;

/** Reads one spelling of dates. */
interface DateParser {
    DateParser ISO = IsoDates::parse;

    /** Null if the text is not spelled this way. */
    @Nullable
    Moment parse(CharSequence text);
}
