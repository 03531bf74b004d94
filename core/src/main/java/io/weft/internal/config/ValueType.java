package io.weft.internal.config;

import io.weft.internal.util.Log;
import java.io.ObjectInputFilter;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that a setting takes, and how they are written. */
public interface ValueType<T> {
    ValueType<Long> NUMBER =
            new Parsed<>("a whole number", text -> Integer.toUnsignedLong(Integer.parseUnsignedInt(text)));
    ValueType<OptionalLong> BUDGET = new Parsed<>(
            "auto, or a size such as 4096, 64k, 8m or inf",
            text -> text.equalsIgnoreCase("auto") ? OptionalLong.empty() : OptionalLong.of(size(text)));
    ValueType<Long> THRESHOLD = new Parsed<>("auto, or a size such as 4096, 64k, 8m or inf", ValueType::threshold);
    ValueType<Long> HEAP_SIZE = new Parsed<>("a size such as 4096, 20m, 1.5G or inf", ValueType::heapSize);
    ValueType<Path> FOLDER = new Parsed<>("auto, or a folder", ValueType::sharedFolder);
    ValueType<Path> NAME_FOLDER = new Parsed<>(
            "auto, or a folder",
            text -> text.equals("auto") ? Path.of(System.getProperty("user.home"), ".weft", "names") : Path.of(text));
    ValueType<Optional<InetAddress>> IP_ADDRESS = new Parsed<>(
            "auto, or an address such as 127.0.0.1 or ::1",
            text -> text.equals("auto") ? Optional.empty() : Optional.of(InetAddress.ofLiteral(text)));
    ValueType<DeviceSelection> DEVICES =
            new Parsed<>("auto, all, or a list such as mlx5_0:1,eth0,10.1.0.0/16", DeviceSelection::parse);
    ValueType<OptionalInt> INDEX = new OptionalNumber("auto, or a whole number", Integer.MAX_VALUE);
    ValueType<OptionalInt> PARTITION_KEY = new OptionalNumber("auto, or a key such as 0x7fff", 0xFFFF);
    ValueType<String> TEXT = new Parsed<>("any text", text -> text);
    ValueType<Optional<List<String>>> COMMAND = new Command();
    ValueType<ObjectInputFilter> FILTER = new Parsed<>("a filter pattern", ObjectInputFilter.Config::createFilter);
    ValueType<Log.Level> LEVEL = new Parsed<>("error, warn, info or debug", ValueType::level);
    ValueType<TransportSelection> TRANSPORTS = new Parsed<>(
            "a list of local, shm, rc, tcp, ud, ud_verbs, udp or their UCX names, or all", TransportSelection::parse);
    ValueType<List<String>> MANAGERS = new Parsed<>("a list of rdmacm and tcp, or *", ValueType::managers);
    ValueType<Long> NANOSECONDS = new Parsed<>("a time above zero such as 500ms, 30s or 5m, or inf", ValueType::nanos);

    /** Says what is valid, in words that follow "must be". */
    String description();

    /** Returns the value that the text stands for, or throws {@link IllegalArgumentException}. */
    T parse(String text);

    /** Returns the text that messages show for a value. For words, numbers and devices, {@link #parse} accepts it. */
    String format(T value);

    /** Each constant is written as its name in lower case. */
    static <E extends Enum<E>> ValueType<E> oneOf(E[] constants) {
        List<String> words = new ArrayList<>();
        for (E constant : constants) {
            words.add(constant.name().toLowerCase(Locale.ROOT));
        }
        return new Choice<>(words, List.of(constants));
    }

    /** The first word stands for the given value, and the second for its opposite. */
    static ValueType<Boolean> flag(String word, boolean value, String opposite) {
        return new Choice<>(List.of(word, opposite), List.of(value, !value));
    }

    static ValueType<OptionalInt> upTo(int most) {
        return new OptionalNumber("auto, or a number from 0 to " + most, most);
    }

    /** A decimal number, a hexadecimal one after {@code 0x}, or nothing for {@code auto}. */
    record OptionalNumber(String description, int most) implements ValueType<OptionalInt> {
        @Override
        public OptionalInt parse(String text) {
            if (text.equalsIgnoreCase("auto")) {
                return OptionalInt.empty();
            }
            int number = text.regionMatches(true, 0, "0x", 0, 2)
                    ? Integer.parseInt(text.substring(2), 16)
                    : Integer.parseInt(text);
            if (number < 0 || number > most) {
                throw new IllegalArgumentException(text);
            }
            return OptionalInt.of(number);
        }

        @Override
        public String format(OptionalInt number) {
            return number.isEmpty() ? "auto" : Integer.toString(number.getAsInt());
        }
    }

    /** A type that a function reads. */
    record Parsed<T>(String description, Function<String, T> parser) implements ValueType<T> {
        @Override
        public T parse(String text) {
            return parser.apply(text);
        }

        @Override
        public String format(T value) {
            return String.valueOf(value);
        }
    }

    /** One word of a few, each of which stands for the value at the same index. */
    record Choice<T>(List<String> words, List<T> values) implements ValueType<T> {
        @Override
        public String description() {
            return "one of " + String.join(", ", words);
        }

        @Override
        public T parse(String text) {
            int index = words.indexOf(text.toLowerCase(Locale.ROOT));
            if (index < 0) {
                throw new IllegalArgumentException(text);
            }
            return values.get(index);
        }

        @Override
        public String format(T value) {
            return words.get(values.indexOf(value));
        }
    }

    /** The words of a command line, or nothing for {@code auto}. */
    record Command() implements ValueType<Optional<List<String>>> {
        @Override
        public String description() {
            return "any text";
        }

        @Override
        public Optional<List<String>> parse(String text) {
            return text.equals("auto") ? Optional.empty() : Optional.of(List.of(text.split("\\s+", -1)));
        }

        @Override
        public String format(Optional<List<String>> words) {
            return words.isEmpty() ? "auto" : String.join(" ", words.get());
        }
    }

    private static long size(String text) {
        if (text.equalsIgnoreCase("inf")) {
            return Long.MAX_VALUE;
        }
        Matcher size = Pattern.compile("(\\d+) *(?:([kmgt])i?)?b?").matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException(text);
        }
        long number = Long.parseLong(size.group(1));
        int shift = shiftOf(size.group(2));
        return number > Long.MAX_VALUE >> shift ? Long.MAX_VALUE : number << shift;
    }

    /** OpenSHMEM allows a fraction, and ignores what follows the suffix. */
    private static long heapSize(String text) {
        Matcher size = Pattern.compile("(\\d*\\.?\\d+(?:e[+-]?\\d+)?|\\d+\\.)(?:([kmgt]).*)?")
                .matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return size(text);
        }
        return (long) Math.ceil(Math.scalb(Double.parseDouble(size.group(1)), shiftOf(size.group(2))));
    }

    private static int shiftOf(@Nullable String suffix) {
        return suffix == null ? 0 : 10 * ("kmgt".indexOf(suffix) + 1);
    }

    private static long threshold(String text) {
        return text.equalsIgnoreCase("auto") ? 128 * 1024 + 1 : size(text);
    }

    private static long nanos(String text) {
        if (text.equalsIgnoreCase("inf")) {
            return Long.MAX_VALUE;
        }
        Matcher time = Pattern.compile("([1-9]\\d*) *(ms|s|m|)").matcher(text.toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            throw new IllegalArgumentException(text);
        }
        TimeUnit unit = switch (time.group(2)) {
            case "ms" -> TimeUnit.MILLISECONDS;
            case "m" -> TimeUnit.MINUTES;
            default -> TimeUnit.SECONDS;
        };
        return unit.toNanos(Long.parseLong(time.group(1)));
    }

    private static List<String> managers(String text) {
        Set<String> names = new LinkedHashSet<>();
        for (String word : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            switch (word.strip()) {
                case "*" -> names.addAll(List.of("rdmacm", "tcp"));
                case "tcp", "sockcm" -> names.add("tcp");
                case "rdmacm" -> names.add("rdmacm");
                default -> throw new IllegalArgumentException(word);
            }
        }
        return List.copyOf(names);
    }

    private static Path sharedFolder(String text) {
        if (!text.equals("auto")) {
            return Path.of(text);
        }
        Path memory = Path.of("/dev/shm");
        return Files.isDirectory(memory) ? memory : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** Takes UCX's finer levels too. */
    private static Log.Level level(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "fatal", "error" -> Log.Level.ERROR;
            case "warn", "diag" -> Log.Level.WARN;
            case "info" -> Log.Level.INFO;
            case "debug", "trace", "req", "data", "async", "func", "poll" -> Log.Level.DEBUG;
            default -> throw new IllegalArgumentException(text);
        };
    }
}
