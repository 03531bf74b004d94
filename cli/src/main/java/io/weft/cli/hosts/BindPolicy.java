package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The value of {@code --bind-to}, in Open MPI's forms and Hydra's. */
public final class BindPolicy {
    /** Whether the user has given one. */
    final boolean given;

    /** What a rank is bound to, and to how many of those. */
    @Nullable
    Level level;

    int count = 1;

    /** Whether the ranks take the processors in the order of the system's numbers. */
    boolean bySystemNumber;

    boolean allowsOverload;

    /** The system's numbers of the processors of each rank of a host, if the user has listed them. */
    final List<List<Integer>> listed = new ArrayList<>();

    /** The empty string stands for no choice. */
    public BindPolicy(String value) {
        this.given = !value.isEmpty();
        String[] words = value.toLowerCase(Locale.ROOT).split(":", 2);
        String rest = words.length == 2 ? words[1] : "";
        try {
            switch (words[0]) {
                case "", "none" -> {}
                case "rr", "cpu-list" -> {
                    level = words[0].equals("rr") ? Level.HWTHREAD : Level.CORE;
                    bySystemNumber = words[0].equals("rr");
                }
                case "user" -> {
                    for (String rank : rest.split(",", -1)) {
                        listed.add(Ranges.parse(rank.replace('+', ',')));
                    }
                }
                default -> readObject(words[0], rest);
            }
        } catch (NumberFormatException e) {
            throw LaunchException.usage("--bind-to " + value + " has a bad number or modifier");
        }
    }

    private void readObject(String name, String modifiers) {
        level = Level.named(name);
        if (level == null) {
            throw LaunchException.usage("--bind-to is none, rr, user:LIST, " + Level.NAMES + ", and not " + name);
        }
        for (String modifier : modifiers.split("[:,]", 0)) {
            switch (modifier) {
                case "overload-allowed", "overload" -> allowsOverload = true;
                case "", "no-overload", "if-supported" -> {}
                default -> count = Math.max(1, Integer.parseUnsignedInt(modifier));
            }
        }
    }

    boolean binds() {
        return level != null || !listed.isEmpty();
    }
}
