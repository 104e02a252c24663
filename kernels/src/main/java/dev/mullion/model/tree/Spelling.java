package dev.mullion.model.tree;

import java.util.Collection;
import java.util.Locale;

/** Suggests what a mistyped name may have meant. */
public final class Spelling {
    private static final int MOST_LISTED = 8;
    private static final int LONGEST_COMPARED = 64;

    private Spelling() {}

    /** The end of a message: {@code "; did you mean ...?"}, or a short list of the known names, or nothing. */
    public static String hint(String name, Collection<String> known) {
        String nearest = null;
        int least = Math.max(1, Math.min(name.length(), LONGEST_COMPARED) / 3) + 1;
        for (String candidate : known) {
            int distance = distance(comparable(name), comparable(candidate));
            if (distance < least) {
                least = distance;
                nearest = candidate;
            }
        }
        if (nearest != null) {
            return "; did you mean \"" + nearest + "\"?";
        }
        return known.isEmpty() || known.size() > MOST_LISTED ? "" : "; choose from " + String.join(", ", known);
    }

    private static String comparable(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
    }

    /** The fewest insertions, deletions, replacements and swaps of neighbours that turn one into the other. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
