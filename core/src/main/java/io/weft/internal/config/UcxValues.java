package io.weft.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the value of a UCX variable as Weft's own variable would have it. UCX has more forms, and passes over what it does not know. */
final class UcxValues {
    /** The longest list that UCX reads. */
    private static final int MOST_DEVICES = 128;

    private UcxValues() {}

    /** What UCX would refuse too comes back as it is, for the setting to refuse. */
    static String translate(String variable, String value) {
        return switch (variable) {
            case "UCX_TLS" -> transports(value);
            case "UCX_RNDV_THRESH" -> threshold(value);
            case "UCX_NET_DEVICES", "UCX_DEVICES" -> devices(value);
            case "UCX_SOCKADDR_TLS_PRIORITY" -> managers(value);
            case "UCX_IB_GID_INDEX", "UCX_IB_SL", "UCX_IB_TRAFFIC_CLASS" -> number(value);
            default -> value;
        };
    }

    private static List<String> words(String list) {
        List<String> words = new ArrayList<>();
        for (String word : list.split(",", -1)) {
            if (!word.isBlank()) {
                words.add(word.strip());
            }
        }
        return words;
    }

    /** A transport with {@code :aux} only sets up the connections of others, so it is passed over like an unknown one. */
    private static String transports(String value) {
        boolean excludes = value.startsWith("^");
        List<String> known = new ArrayList<>();
        for (String word : words(value.substring(excludes ? 1 : 0))) {
            String name = word.startsWith("\\") ? word.substring(1) : word;
            if (TransportSelection.knows(name)) {
                known.add(name);
            }
        }
        if (excludes) {
            return known.isEmpty() ? "all" : "^" + String.join(",", known);
        }
        return known.isEmpty() ? value : String.join(",", known);
    }

    /** Weft has one threshold. It takes the larger of the two, so that no send waits for its receive where UCX's would not. */
    private static String threshold(String value) {
        String both = "auto";
        String intra = null;
        String inter = null;
        for (String word : words(value)) {
            if (word.startsWith("intra:")) {
                intra = word.substring("intra:".length());
            } else if (word.startsWith("inter:")) {
                inter = word.substring("inter:".length());
            } else {
                both = word;
            }
        }
        intra = size(intra == null ? both : intra);
        inter = size(inter == null ? both : inter);
        return ValueType.THRESHOLD.parse(intra) > ValueType.THRESHOLD.parse(inter) ? intra : inter;
    }

    /** UCX reads two letters of a unit, and a negative size wraps around. */
    private static String size(String value) {
        Matcher size =
                Pattern.compile("([+-]?)(\\d+[kmgt]?)(?:(?<=\\D)b.*|b|bb.*)?").matcher(value.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return value;
        }
        return size.group(1).equals("-") ? "inf" : size.group(2);
    }

    /** Expands a range such as {@code mlx5_[0-3]:1}. */
    private static String devices(String value) {
        boolean excludes = value.startsWith("^");
        List<String> names = new ArrayList<>();
        for (String word : words(value.substring(excludes ? 1 : 0))) {
            Matcher range = Pattern.compile("(.*)\\[(\\d{1,9})-(\\d{1,9})](.*)").matcher(word);
            if (!range.matches() || Integer.parseInt(range.group(2)) > Integer.parseInt(range.group(3))) {
                names.add(word);
                continue;
            }
            int last = Integer.parseInt(range.group(3));
            for (int number = Integer.parseInt(range.group(2));
                    number <= last && names.size() < MOST_DEVICES;
                    number++) {
                names.add(range.group(1) + number + range.group(4));
            }
        }
        return (excludes && !names.isEmpty() ? "^" : "") + String.join(",", names);
    }

    private static String managers(String value) {
        List<String> known = words(value.toLowerCase(Locale.ROOT));
        known.retainAll(List.of("*", "rdmacm", "tcp", "sockcm"));
        return String.join(",", known);
    }

    /** UCX reads the leading decimal digits. */
    private static String number(String value) {
        if (value.equalsIgnoreCase("inf")) {
            return "auto";
        }
        Matcher digits = Pattern.compile("\\+?(\\d+)").matcher(value);
        return digits.lookingAt() ? digits.group(1) : value;
    }
}
