package dev.mullion.io.json;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys of the rows, or of the objects under one key, in order of first appearance. */
final class ObjectSurvey {
    /** Starts the survey of a new key, which follows a number of others. */
    interface NewKey {
        ColumnSurvey survey(String key, int siblings);
    }

    private static final class Member {
        final ColumnSurvey survey;

        /** The number of the last object that had the key, by which a repeat shows without a set for each object. */
        long lastObject;

        Member(ColumnSurvey survey) {
            this.survey = survey;
        }
    }

    private final Map<String, Member> members = new LinkedHashMap<>();
    private final NewKey newKey;
    private long objects;

    ObjectSurvey(NewKey newKey) {
        this.newKey = newKey;
    }

    /** Takes the object at the cursor, and moves to its end. */
    void add(RowCursor cursor) throws IOException {
        objects++;
        for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
            Member member = members.get(key);
            if (member == null) {
                cursor.checkUnicode(key);
                member = new Member(newKey.survey(key, members.size()));
                members.put(key, member);
            } else if (member.lastObject == objects) {
                throw cursor.place()
                        .refusal(
                                "the key " + Messages.quote(key) + " stands twice in one object; remove or rename one");
            }
            member.lastObject = objects;
            member.survey.add(cursor);
        }
    }

    /** Gives a key a column even if no object has it. */
    void addKey(String key) {
        if (!members.containsKey(key)) {
            members.put(key, new Member(newKey.survey(key, members.size())));
        }
    }

    List<String> keys() {
        return List.copyOf(members.keySet());
    }

    List<ColumnSurvey> surveys() {
        return members.values().stream().map(member -> member.survey).toList();
    }

    List<Column> columns() {
        return members.entrySet().stream()
                .map(entry -> entry.getValue().survey.column(entry.getKey()))
                .toList();
    }
}
