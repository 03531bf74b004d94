package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the hosts of {@code --host} and of a hostfile, in the forms of Open MPI and of MPICH. */
public final class HostLists {
    private static final int MOST_FILE_BYTES = 4 << 20;
    private static final String COUNT = "(\\d{1,6})";

    /** A name may not begin with a dash, which ssh would take for an option. */
    private static final Pattern NAME_AND_SLOTS = Pattern.compile(
            "((?:\\w[\\w.-]*@)?\\w[\\w.-]*|\\[[\\p{XDigit}:.]+]|(?:\\p{XDigit}*:){2,7}[\\p{XDigit}.]*)(?::" + COUNT
                    + ")?");

    private static final Pattern FIELD = Pattern.compile("(slots|max[_-]slots)=" + COUNT);

    private HostLists() {}

    /** In this form a host has one slot unless it says otherwise. */
    public static List<Host> ofOption(List<String> lists) {
        return merged(lists.stream()
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .map(entry -> parse("--host", entry.strip(), 1))
                .toList());
    }

    public static List<Host> ofFile(Path file) {
        List<String> lines = read(file).replace("\uFEFF", "").lines().toList();
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i)
                    .replaceFirst("(?s)#.*", "")
                    .replaceAll("\\h+", " ")
                    .replaceAll(" ?= ?", "=")
                    .strip();
            if (!line.isEmpty()) {
                hosts.add(parse(file + ", line " + (i + 1), line, Host.ITS_CORES));
            }
        }
        if (hosts.isEmpty()) {
            throw new LaunchException(LaunchException.USAGE, "the hostfile " + file + " names no host");
        }
        return merged(hosts);
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_FILE_BYTES + 1);
            if (bytes.length > MOST_FILE_BYTES) {
                throw new IOException("it has more than " + MOST_FILE_BYTES + " bytes");
            }
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new LaunchException(
                    LaunchException.USAGE,
                    "cannot read the hostfile " + file + ": "
                            + (Files.exists(file) ? e.getMessage() : "there is no such file"));
        }
    }

    private static Host parse(String place, String line, int defaultSlots) {
        String[] words = line.split(" ", -1);
        Matcher host = NAME_AND_SLOTS.matcher(words[0]);
        if (!host.matches()) {
            throw refusal(place, words[0], "NAME or NAME:SLOTS, in UTF-8");
        }
        int slots = host.group(2) == null ? defaultSlots : Integer.parseInt(host.group(2));
        int mostRanks = Host.NO_LIMIT;
        for (String word : Arrays.copyOfRange(words, 1, words.length)) {
            Matcher field = FIELD.matcher(word);
            if (!field.matches()) {
                throw refusal(place, word, "slots=NUMBER or max_slots=NUMBER");
            } else if (field.group(1).equals("slots")) {
                slots = Integer.parseInt(field.group(2));
            } else {
                mostRanks = Integer.parseInt(field.group(2));
            }
        }
        slots = slots == Host.ITS_CORES && mostRanks != Host.NO_LIMIT ? mostRanks : slots;
        return new Host(Host.canonical(host.group(1).replaceAll("[\\[\\]]", "")), slots, slots == 0 ? 0 : mostRanks);
    }

    private static LaunchException refusal(String place, String word, String expected) {
        String shown = word.substring(0, Math.min(word.length(), 80)).replaceAll("\\p{Cc}", "?");
        return new LaunchException(LaunchException.USAGE, place + ": '" + shown + "' is not " + expected);
    }

    private static List<Host> merged(List<Host> hosts) {
        Map<String, Host> byName = new LinkedHashMap<>();
        hosts.forEach(host -> byName.merge(host.name(), host, Host::plus));
        return List.copyOf(byName.values());
    }
}
