package io.weft.cli.hosts;

import io.weft.cli.program.LaunchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The value of {@code --map-by}: a directive, and modifiers after colons. */
public final class MapPolicy {
    /** How the hosts get their ranks. */
    public enum Spread {
        /** One host after another. */
        FILL,
        /** One rank each, in turn. */
        BY_NODE,
        /** One rank for each object, in turn. */
        SPAN,
        /** A rank for each line of a hostfile. */
        SEQUENCE,
        RANKFILE
    }

    private Spread spread = Spread.FILL;

    /** The objects that take a host's ranks in turn, unless the policy leaves that to the binding. */
    @Nullable
    Level level;

    /** How many ranks each object gets, or 0 if the slots decide. */
    int ranksPerObject;

    /** How many cores or hardware threads each rank is bound to, or 0. */
    int cpusPerRank;

    Level cpu = Level.CORE;
    List<Integer> allowedCpus = List.of();
    boolean ordered;
    boolean allowsOverload;
    boolean refusesOversubscription;
    private boolean skipsThisHost;
    private String file = "";

    /** A value that begins with a colon adds modifiers. Of the others, the last gives the directive. */
    public MapPolicy(List<String> values) {
        for (String value : values) {
            List<String> words = new ArrayList<>(List.of(value.split(":", -1)));
            try {
                readDirective(words);
                for (String word : words) {
                    // Open MPI 4 has commas between the modifiers.
                    List.of(word.split(",(?=\\p{Alpha})", 0)).forEach(this::readModifier);
                }
            } catch (NumberFormatException e) {
                throw LaunchException.usage(
                        "--map-by " + value + " has a bad number, or is not ppr:N:OBJECT with N above 0");
            }
        }
    }

    private void readDirective(List<String> words) {
        String directive = words.getFirst().toLowerCase(Locale.ROOT);
        if (directive.contains("=")) {
            return;
        }
        words.removeFirst();
        if (directive.isEmpty()) {
            return;
        }
        ranksPerObject = 0;
        spread = Spread.FILL;
        level = Level.NODE;
        switch (directive) {
            case "slot", "none" -> {}
            case "node" -> spread = Spread.BY_NODE;
            case "seq" -> spread = Spread.SEQUENCE;
            case "rankfile" -> spread = Spread.RANKFILE;
            case "ppr" -> {
                ranksPerObject = positive(words.size() < 2 ? "" : words.removeFirst());
                level = object(words.removeFirst());
            }
            default -> level = object(directive);
        }
        cpu = level == Level.HWTHREAD ? Level.HWTHREAD : cpu;
    }

    private static Level object(String name) {
        Level named = Level.named(name);
        if (named == null) {
            throw LaunchException.usage("--map-by is slot, seq, rankfile, an object or ppr:N:OBJECT, and not " + name
                    + "; an object is " + Level.NAMES);
        }
        return named;
    }

    private void readModifier(String word) {
        String[] parts = word.split("=", 2);
        String value = parts.length == 2 ? parts[1] : "";
        switch (parts[0].toLowerCase(Locale.ROOT)) {
            case "pe" -> cpusPerRank = positive(value);
            case "pe-list" -> allowedCpus = Ranges.parse(value);
            case "ordered" -> ordered = true;
            case "span" -> spread = Spread.SPAN;
            case "hwtcpus" -> cpu = Level.HWTHREAD;
            case "corecpus" -> cpu = Level.CORE;
            case "oversubscribe" -> allowsOverload = true;
            case "nooversubscribe" -> refusesOversubscription = true;
            case "nolocal" -> skipsThisHost = true;
            case "file" -> file = value;
            case "", "1", "inherit", "noinherit" -> {}
            default ->
                throw LaunchException.usage(
                        "--map-by does not take '" + word
                                + "'; its modifiers are PE=, PE-LIST=, ORDERED, SPAN, HWTCPUS, CORECPUS, OVERSUBSCRIBE, NOOVERSUBSCRIBE, NOLOCAL and FILE=");
        }
    }

    private static int positive(String text) {
        int number = Integer.parseInt(text);
        if (number < 1 || number > Mapper.MOST_RANKS) {
            throw new NumberFormatException(text);
        }
        return number;
    }

    public Spread spread() {
        return spread;
    }

    public boolean skipsThisHost() {
        return skipsThisHost;
    }

    public String file() {
        return file;
    }

    /** Open MPI binds a rank to the object that it was mapped to. Weft does so only where the mapping would otherwise mean nothing. */
    boolean impliesBinding() {
        return cpusPerRank > 0
                || !allowedCpus.isEmpty()
                || (level != null && level != Level.NODE && level != Level.CORE);
    }
}
