package io.weft.cli.run;

import io.weft.cli.hosts.TextFile;
import io.weft.cli.program.LaunchException;
import io.weft.cli.run.OptionTable.Row;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a command line: options and then a program, and after each lone colon more of the same. */
final class OptionParser {
    private static final String SEPARATOR = ":";
    private static final int MOST_FILES = 64;

    final Options job = new Options();
    final List<Options> programs = new ArrayList<>();

    private final List<Row> rows = OptionTable.rows();
    private final Deque<String> words;
    private Options current = new Options();
    private int files;

    OptionParser(List<String> commandLine) {
        this.words = new ArrayDeque<>(commandLine);
        while (!words.isEmpty()) {
            String word = words.remove();
            if (word.equals(SEPARATOR)) {
                endProgram();
            } else if (!current.command.isEmpty() || !word.startsWith("-")) {
                current.command.add(word);
            } else if (word.equals("--")) {
                current.command.addAll(take(word, 1));
            } else {
                readOption(word);
            }
        }
        if (!job.has(Option.HELP) && !job.has(Option.VERSION)) {
            endProgram();
        }
    }

    private void endProgram() {
        if (current.command.isEmpty()) {
            throw LaunchException.usage(
                    "a PROGRAM must follow the options: a .java file, a jar, a main class or a command");
        }
        programs.add(current);
        current = new Options();
    }

    private void readOption(String word) {
        String[] parts = word.split("=", 2);
        String name = parts[0];
        Row row = find(name);
        if (row.treatment() == OptionTable.Treatment.REFUSED) {
            throw LaunchException.usage(name + " is not supported: " + row.text());
        }
        if (parts.length == 2 && row.arity() > 0) {
            words.addFirst(parts[1]);
        } else if (parts.length == 2 && List.of("false", "0").contains(parts[1])) {
            return;
        } else if (parts.length == 2 && !List.of("true", "1").contains(parts[1])) {
            throw LaunchException.usage(name + " takes no value");
        }
        Option option = OptionTable.optionOf(row);
        if ((option == Option.JOB_VARIABLE || option == Option.PROGRAM_VARIABLE)
                && !words.isEmpty()
                && words.element().contains("=")) {
            insert(List.of(words.remove().split("=", 2)));
        }
        List<String> values = take(name, row.arity());
        if (option != null) {
            act(option, values);
        } else if (row.treatment() == OptionTable.Treatment.REWRITTEN) {
            List<String> replacement = new ArrayList<>();
            for (String each : row.text().split(" ", -1)) {
                replacement.add(values.isEmpty() ? each : each.replace("$1", values.getFirst()));
            }
            insert(replacement);
        }
    }

    private Row find(String name) {
        String bare = name.substring(name.startsWith("--") ? 2 : 1);
        for (Row row : rows) {
            if (row.hasName(bare)) {
                return row;
            }
        }
        throw LaunchException.usage("Unknown option: '" + name + "'" + suggestion(bare) + "\nTry 'weft run --help'.");
    }

    private String suggestion(String bare) {
        List<String> similar = rows.stream()
                .flatMap(row -> List.of(row.names().split(" ", -1)).stream())
                .filter(name ->
                        bare.length() > 3 && name.replaceFirst("--?", "").startsWith(bare.substring(0, 4)))
                .toList();
        boolean ofJvm = bare.startsWith("X") || bare.startsWith("D");
        return ofJvm
                ? "; an option for the JVM is given as -J=-" + bare
                : similar.isEmpty() ? "" : "; similar ones are " + String.join(", ", similar);
    }

    private List<String> take(String name, int count) {
        if (words.size() < count) {
            throw LaunchException.usage(name + (count == 1 ? " needs a value" : " needs a name and a value"));
        }
        List<String> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(words.remove());
        }
        return taken;
    }

    private void insert(List<String> more) {
        for (String word : more.reversed()) {
            words.addFirst(word);
        }
    }

    private void act(Option option, List<String> values) {
        if (option == Option.PROGRAMS_FILE) {
            readPrograms(values.getFirst());
        } else if (option == Option.OPTIONS_FILE) {
            readOptions(values.getFirst());
        } else if (option == Option.RUNTIME_OPTIONS) {
            insert(List.of(values.getFirst().split(",", 0)).stream()
                    .map(each -> "--" + each.toLowerCase(Locale.ROOT))
                    .toList());
        } else {
            (option.scope == Option.Scope.JOB ? job : current).add(option, values);
        }
    }

    /** The programs follow the rest of the command line, whose options thus go to the first of them. */
    private void readPrograms(String file) {
        List<String> all = new ArrayList<>();
        for (TextFile.Line line : linesOf(file)) {
            if (!all.isEmpty() && !all.getLast().equals(SEPARATOR)) {
                all.add(SEPARATOR);
            }
            all.addAll(split(line.text()));
        }
        words.addAll(all);
    }

    /** The first file of a list wins. */
    private void readOptions(String list) {
        for (String file : list.split(",", 0)) {
            List<String> all = new ArrayList<>();
            for (TextFile.Line line : linesOf(file)) {
                String text = line.text().replaceFirst(" *= *", "=");
                if (!text.startsWith("-") && !text.contains("=")) {
                    throw LaunchException.usage(line.place() + ": this is neither an option nor NAME = VALUE");
                }
                all.addAll(text.startsWith("-") ? split(text) : parameter(text.split("=", 2)));
            }
            insert(all);
        }
    }

    private static List<String> parameter(String[] nameAndValue) {
        return List.of(Option.MCA.title(), nameAndValue[0], String.join(" ", split(nameAndValue[1])));
    }

    private List<TextFile.Line> linesOf(String file) {
        if (++files > MOST_FILES) {
            throw LaunchException.usage(
                    "the command line reads more than " + MOST_FILES + " files; does " + file + " name itself?");
        }
        return TextFile.lines("file of options", Path.of(file));
    }

    /** Quotes keep spaces in a word. */
    private static List<String> split(String line) {
        List<String> all = new ArrayList<>();
        Matcher word = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|[^ ])++").matcher(line);
        while (word.find()) {
            all.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
        }
        return all;
    }
}
