import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Reads named columns of numbers from a UTF-8 CSV file, as a spreadsheet saves it. The header is the first row that has all the
 * names, in any case, between commas, semicolons, tabs or bars. A row that is labelled as a total and holds the sums is left out.
 * Whatever could be read in two ways is an error that names the line. These system properties settle such doubts:
 *
 * <ul>
 *   <li>{@code separator}: the character between cells;
 *   <li>{@code decimal}: {@code point} or {@code comma};
 *   <li>{@code totals}: {@code none} if the rows that look like totals are data.
 * </ul>
 */
final class CsvColumns {
    private static final int HEADER_WITHIN_ROWS = 100;
    private static final Pattern SUMMARY = Pattern.compile("(?i)((grand |sub-?)?totals?|sum|mean|average):?");

    private final String file;
    private final List<String> names;

    private record Header(String separator, long recordNumber, List<String> cells) {}

    /** The named cells of a row, and whether another cell labels it as a summary. */
    private record Row(long line, List<String> cells, boolean labelled) {}

    private CsvColumns(String file, List<String> names) {
        this.file = file;
        this.names = names;
    }

    /** Returns the numbers row by row. It throws {@link IllegalArgumentException} for a file that it cannot be sure of. */
    static double[] read(String file, List<String> names) throws IOException {
        CsvColumns columns = new CsvColumns(file, names);
        Header header = columns.findHeader();
        List<Row> rows = columns.rowsBelow(header);
        return columns.numbers(rows, columns.notation(rows, header));
    }

    private CSVParser open(CSVFormat.Builder format) throws IOException {
        return format.setIgnoreSurroundingSpaces(true)
                .get()
                .parse(new InputStreamReader(
                        BOMInputStream.builder().setPath(file).get(), StandardCharsets.UTF_8));
    }

    private Header findHeader() throws IOException {
        String given = System.getProperty("separator");
        for (String separator : given == null ? List.of(",", ";", "\t", "|") : List.of(given)) {
            // With the wrong separator, quotes stand in odd places.
            try (CSVParser parser = open(format(separator).setTrailingData(true).setLenientEof(true))) {
                for (CSVRecord row : parser.stream().limit(HEADER_WITHIN_ROWS).toList()) {
                    List<String> cells = cells(row);
                    if (names.stream().allMatch(name -> cells.stream().anyMatch(plain(name)::equalsIgnoreCase))) {
                        return new Header(separator, row.getRecordNumber(), cells);
                    }
                }
            }
        }
        throw new IllegalArgumentException(file + " has no header with the columns " + names + " in its first "
                + HEADER_WITHIN_ROWS + " rows; check the names, and that it is saved as CSV in UTF-8");
    }

    /** A column whose name has the same case wins over others. */
    private int indexOf(String name, List<String> header) {
        String wanted = plain(name);
        boolean exact = header.contains(wanted);
        int[] found = IntStream.range(0, header.size())
                .filter(i -> exact ? wanted.equals(header.get(i)) : wanted.equalsIgnoreCase(header.get(i)))
                .toArray();
        if (found.length > 1) {
            throw new IllegalArgumentException(file + " has " + found.length + " columns named " + name);
        }
        return found[0];
    }

    private List<Row> rowsBelow(Header header) throws IOException {
        List<Integer> columns =
                names.stream().map(name -> indexOf(name, header.cells)).toList();
        List<Row> rows = new ArrayList<>();
        int width = 0;
        try (CSVParser parser = open(format(header.separator))) {
            for (CSVRecord record : parser) {
                List<String> cells = cells(record);
                if (record.getRecordNumber() <= header.recordNumber || used(cells) == 0 || cells.equals(header.cells)) {
                    continue;
                }
                // An exporter may end the header or all the other rows with a separator.
                if (rows.isEmpty()) {
                    boolean fits = cells.size() >= used(header.cells) && used(cells) <= header.cells.size();
                    width = fits ? cells.size() : header.cells.size();
                }
                long line = parser.getCurrentLineNumber();
                if (cells.size() != width || used(cells) > header.cells.size()) {
                    throw error(
                            line,
                            cells + " has " + cells.size() + " cells, not " + Math.min(width, header.cells.size())
                                    + "; delete the row if it is a note, and quote any cell with a separator in it");
                }
                boolean labelled = cells.stream().anyMatch(SUMMARY.asMatchPredicate());
                rows.add(new Row(line, columns.stream().map(cells::get).toList(), labelled));
            }
        }
        return rows;
    }

    /** One number such as 2,5 or 0.125 tells the notation of all. One such as 1.234 fits both. */
    private Notation notation(List<Row> rows, Header header) {
        String given = System.getProperty("decimal");
        if (given != null) {
            return Notation.named(given);
        }
        boolean pointIsUsual = header.separator.equals(",") || System.getProperty("separator") != null;
        IllegalArgumentException doubt = null;
        for (Row row : rows) {
            for (String cell : row.cells) {
                boolean point = Notation.POINT.fits(cell);
                if (point != Notation.COMMA.fits(cell)) {
                    return point ? Notation.POINT : Notation.COMMA;
                }
                if (doubt == null && point && (cell.contains(",") || (cell.contains(".") && !pointIsUsual))) {
                    doubt = error(
                            row.line,
                            cell + " may have decimals or thousands; give -J=-Ddecimal=point or -J=-Ddecimal=comma");
                }
            }
        }
        if (doubt != null) {
            throw doubt;
        }
        return Notation.POINT;
    }

    private double[] numbers(List<Row> rows, Notation notation) {
        boolean expectsTotals = !"none".equals(System.getProperty("totals"));
        double[] numbers = new double[rows.size() * names.size()];
        BigDecimal[] sums = new BigDecimal[names.size()];
        Arrays.fill(sums, BigDecimal.ZERO);
        int points = 0;
        for (Row row : rows) {
            BigDecimal[] values = new BigDecimal[names.size()];
            Arrays.setAll(values, column -> number(row, column, notation));
            boolean summed = points > 1 && areSums(values, sums);
            if (expectsTotals && row.labelled && summed) {
                System.err.println(file + ", line " + row.line + ": left out a row of totals");
                continue;
            }
            if (expectsTotals && (row.labelled || (summed && row.equals(rows.getLast())))) {
                throw error(
                        row.line,
                        row.cells + " looks like a row of totals; delete it, or give -J=-Dtotals=none if it is data");
            }
            for (int column = 0; column < values.length; column++) {
                numbers[points * values.length + column] = values[column].doubleValue();
                sums[column] = sums[column].add(values[column]);
            }
            points++;
        }
        return Arrays.copyOf(numbers, points * names.size());
    }

    private BigDecimal number(Row row, int column, Notation notation) {
        String cell = row.cells.get(column);
        if (!notation.fits(cell) || Double.isInfinite(notation.parse(cell).doubleValue())) {
            throw error(
                    row.line, names.get(column) + " is \"" + cell + "\", which is no number like " + notation.example);
        }
        return notation.parse(cell);
    }

    /** A spreadsheet rounds the decimals that it shows, so a total may be a little off. */
    private static boolean areSums(BigDecimal[] values, BigDecimal[] sums) {
        return IntStream.range(0, values.length).allMatch(i -> {
            double rounding = values[i].scale() > 0 ? 2 * values[i].ulp().doubleValue() : 0;
            return values[i].subtract(sums[i]).abs().doubleValue() <= rounding + 1e-4 * Math.abs(sums[i].doubleValue());
        });
    }

    private static CSVFormat.Builder format(String separator) {
        return CSVFormat.DEFAULT.builder().setDelimiter(separator);
    }

    private static List<String> cells(CSVRecord row) {
        return row.stream().map(CsvColumns::plain).toList();
    }

    /** Turns no-break spaces and typographic minus signs into plain ones. */
    private static String plain(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC)
                .replace('\u00A0', ' ')
                .replace('\u202F', ' ')
                .replace('\u2212', '-')
                .strip();
    }

    /** Counts the cells up to the last that is not empty. */
    private static int used(List<String> cells) {
        int count = cells.size();
        while (count > 0 && cells.get(count - 1).isEmpty()) {
            count--;
        }
        return count;
    }

    private IllegalArgumentException error(long line, String problem) {
        return new IllegalArgumentException(file + ", line " + line + ": " + problem);
    }

    /** How numbers are written. Spaces and apostrophes may group the digits in both. */
    private enum Notation {
        POINT('.', ','),
        COMMA(',', '.');

        private final String example;
        private final char mark;
        private final Pattern grouping;
        private final Pattern number;

        Notation(char mark, char groupMark) {
            this.example = "12" + mark + "5";
            this.mark = mark;
            this.grouping = Pattern.compile("[" + groupMark + " '\u2019]");
            String whole = "(\\d*|[1-9]\\d{0,2}(" + grouping + "\\d{3})+)";
            this.number = Pattern.compile(
                    "[-+]?(?=[" + mark + "]?\\d)" + whole + "([" + mark + "]\\d*)?([eE][-+]?\\d{1,3})?");
        }

        static Notation named(String name) {
            return switch (name) {
                case "point" -> POINT;
                case "comma" -> COMMA;
                default -> throw new IllegalArgumentException("decimal must be point or comma, not " + name);
            };
        }

        boolean fits(String cell) {
            return number.matcher(cell).matches();
        }

        BigDecimal parse(String cell) {
            return new BigDecimal(grouping.matcher(cell).replaceAll("").replace(mark, '.'));
        }
    }
}
