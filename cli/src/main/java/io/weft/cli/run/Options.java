package io.weft.cli.run;

import io.weft.cli.program.LaunchException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options that were given for a job, or for one of its programs with that program's words. */
final class Options {
    final List<String> command = new ArrayList<>();
    private final Map<Option, List<String>> values = new HashMap<>();

    void add(Option option, List<String> more) {
        values.putIfAbsent(option, new ArrayList<>());
        all(option).addAll(more);
    }

    boolean has(Option option) {
        return values.containsKey(option);
    }

    /** Returns the values of every use of an option, in order. */
    List<String> all(Option option) {
        return values.getOrDefault(option, List.of());
    }

    /** Returns the items of every use of an option that takes a list. */
    List<String> items(Option option) {
        List<String> items = new ArrayList<>();
        for (String list : all(option)) {
            items.addAll(List.of(list.split(",", 0)));
        }
        return items;
    }

    @Nullable
    String last(Option option) {
        return has(option) ? all(option).getLast() : null;
    }

    String last(Option option, String otherwise) {
        return has(option) ? all(option).getLast() : otherwise;
    }

    int number(Option option, int least, int otherwise) {
        String text = last(option);
        return text == null ? otherwise : number(option.title(), text, least);
    }

    static int number(String name, String text, int least) {
        try {
            int number = Integer.parseInt(text.strip());
            if (number < least) {
                throw LaunchException.usage(name + " must be at least " + least + ", not " + number);
            }
            return number;
        } catch (NumberFormatException e) {
            throw LaunchException.usage(name + " takes a whole number, not '" + text + "'");
        }
    }
}
