package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the hosts of {@code --host} and of a hostfile, in the forms of Open MPI and of MPICH. */
public final class HostLists {
    private static final String COUNT = "\\d{1,6}";
    private static final int LAST_PORT = 65_535;

    /** A name may not begin with a dash, which ssh would take for an option. */
    private static final Pattern NAME_AND_SLOTS = Pattern.compile(
            "((?:\\w[\\w.-]*@)?\\w[\\w.-]*|\\[[\\p{XDigit}:.]+]|(?:\\p{XDigit}*:){2,7}[\\p{XDigit}.]*)(?::(" + COUNT
                    + "|\\*|auto))?");

    private HostLists() {}

    /** In this form a host has one slot unless it says otherwise. */
    public static List<Host> ofOption(List<String> lists) {
        return merged(entries(lists, 1));
    }

    public static List<Host> ofFile(Path file) {
        return merged(entries(file, Host.ITS_CORES));
    }

    /** Returns the hosts of lists in their order, each as often as it is named. */
    public static List<Host> entries(List<String> lists, int defaultSlots) {
        return lists.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(entry -> parse(new TextFile.Line("--host", entry.strip()), defaultSlots))
                .toList();
    }

    /** Returns a host for each line of a file. */
    public static List<Host> entries(Path file, int defaultSlots) {
        return TextFile.lines("hostfile", file).stream()
                .map(line -> parse(line, defaultSlots))
                .toList();
    }

    /** Returns those of a file's hosts that lists name. Each has the slots that the lists give it, or else those of the file. */
    public static List<Host> choose(List<String> lists, Path file) {
        List<Host> listed = ofFile(file);
        List<Host> chosen = new ArrayList<>();
        for (Host named : merged(entries(lists, Host.ITS_CORES))) {
            Host host = listed.stream()
                    .filter(each -> each.name().equals(named.name()))
                    .findFirst()
                    .orElseThrow(() -> LaunchException.usage("--host " + named.name() + " is not in " + file));
            chosen.add(named.slots() == Host.ITS_CORES ? host : host.withSlots(named.slots()));
        }
        return chosen;
    }

    static Host parse(TextFile.Line line, int defaultSlots) {
        String[] words = line.withSingleSpaces().replaceAll(" ?= ?", "=").split(" ", -1);
        Matcher first = NAME_AND_SLOTS.matcher(words[0]);
        if (!first.matches()) {
            throw line.refusal(words[0], "NAME or NAME:SLOTS, in UTF-8");
        }
        String name = Host.canonical(first.group(1).replaceAll("[\\[\\]]", ""));
        String count = first.group(2);
        int slots = count == null ? defaultSlots : count.matches(COUNT) ? Integer.parseInt(count) : Host.ITS_CORES;
        int mostRanks = Host.NO_LIMIT;
        int port = 0;
        String binding = "";
        for (String word : Arrays.copyOfRange(words, 1, words.length)) {
            String[] field = word.split("=", 2);
            switch (field.length == 1 ? "" : field[0].toLowerCase(Locale.ROOT).replace('-', '_')) {
                case "slots", "cpu", "count" -> slots = number(line, word, Host.NO_LIMIT);
                case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" ->
                    mostRanks = number(line, word, Host.NO_LIMIT);
                case "port" -> port = number(line, word, LAST_PORT);
                case "binding" -> binding = field[1];
                case "user", "username", "user_name" -> name = withUser(line, field[1], name);
                case "ifhn" -> {}
                default ->
                    throw line.refusal(word, "slots=, cpu=, count=, max_slots=, port=, user= or binding= with a value");
            }
        }
        slots = slots == Host.ITS_CORES && mostRanks != Host.NO_LIMIT ? mostRanks : slots;
        return new Host(name, slots, slots == 0 ? 0 : mostRanks, port, binding);
    }

    private static int number(TextFile.Line line, String field, int most) {
        String digits = field.substring(field.indexOf('=') + 1);
        if (!digits.matches(COUNT) || Integer.parseInt(digits) > most) {
            throw line.refusal(field, most == LAST_PORT ? "a port" : "a whole number");
        }
        return Integer.parseInt(digits);
    }

    private static String withUser(TextFile.Line line, String user, String name) {
        if (!user.matches("\\w[\\w.-]*")) {
            throw line.refusal(user, "the name of a user");
        }
        return name.equals(Host.here().name()) ? name : user + "@" + name;
    }

    /** Makes one host of all that have the same name. */
    public static List<Host> merged(List<Host> hosts) {
        Map<String, Host> byName = new LinkedHashMap<>();
        hosts.forEach(host -> byName.merge(host.name(), host, Host::plus));
        return List.copyOf(byName.values());
    }
}
