import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts the words in text files, and prints the commonest.
 *
 * <pre>bin/weft run -np 4 examples/WordCount.java FILE_OR_FOLDER...</pre>
 *
 * Rank 0 deals the files out, each rank counts its own, and the counts come back as objects. Files are read as UTF-8,
 * and a word is a run of letters and digits, in lower case, with any apostrophes inside it.
 */
public class WordCount {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]*+(?:'[\\p{L}\\p{M}]++)*+");
    private static final String SOFT_HYPHEN = "\u00AD";
    private static final int SHOWN = 20;

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            List<String> files = world.scatterObjects(world.rank() == 0 ? deal(args, world.size()) : null, 0);
            Map<String, Long> counts = new HashMap<>();
            for (String file : files) {
                count(file, counts);
            }
            List<Map<String, Long>> all = world.gatherObjects(counts, 0);
            if (world.rank() == 0) {
                report(all);
            }
        }
    }

    /** Gives each file, from the largest down, to the rank that has the least to read so far. */
    private static List<List<String>> deal(String[] names, int ranks) throws IOException {
        if (names.length == 0) {
            fail("name at least one text file or folder");
        }
        List<File> files = new ArrayList<>();
        for (String name : names) {
            if (!Files.exists(Path.of(name))) {
                fail("there is no file or folder " + name);
            }
            try (Stream<Path> paths = Files.walk(Path.of(name).toRealPath(), FileVisitOption.FOLLOW_LINKS)) {
                paths.filter(Files::isRegularFile).map(Path::toFile).forEach(files::add);
            }
        }
        files.sort(Comparator.comparingLong(File::length).reversed());
        List<List<String>> hands =
                Stream.<List<String>>generate(ArrayList::new).limit(ranks).toList();
        long[] loads = new long[ranks];
        for (File file : files) {
            int idlest = IntStream.range(0, ranks)
                    .boxed()
                    .min(Comparator.comparingLong(rank -> loads[rank]))
                    .orElseThrow();
            hands.get(idlest).add(file.getPath());
            loads[idlest] += file.length();
        }
        return hands;
    }

    private static void count(String file, Map<String, Long> counts) {
        try (BufferedReader text = Files.newBufferedReader(Path.of(file))) {
            for (String line = text.readLine(); line != null; line = text.readLine()) {
                String plain = Normalizer.normalize(line, Normalizer.Form.NFC)
                        .replace('\u2019', '\'')
                        .replace(SOFT_HYPHEN, "");
                Matcher words = WORD.matcher(plain.toLowerCase(Locale.ROOT));
                while (words.find()) {
                    counts.merge(words.group(), 1L, Long::sum);
                }
            }
        } catch (CharacterCodingException e) {
            fail(file + " is not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            fail("cannot read " + file + ": " + e);
        }
    }

    private static void report(List<Map<String, Long>> parts) {
        Map<String, Long> counts = new TreeMap<>();
        parts.forEach(part -> part.forEach((word, count) -> counts.merge(word, count, Long::sum)));
        long words = counts.values().stream().mapToLong(Long::longValue).sum();
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        out.println(words + " words, " + counts.size() + " different");
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(SHOWN)
                .forEach(entry -> out.printf("%10d %s%n", entry.getValue(), entry.getKey()));
    }

    /** A rank that exits with an error ends the whole job. */
    private static void fail(String message) {
        System.err.println("WordCount: " + message);
        System.exit(2);
    }
}
