package io.weft.cli.run;

import io.weft.cli.launch.LaunchOptions;
import io.weft.cli.launch.OutputFormat;
import io.weft.cli.program.LaunchException;
import java.util.Locale;

/** Reads Open MPI's and Hydra's options for the ranks' output. */
final class OutputOptions {
    private static final String ONLY_FILES = ":nocopy";

    private String tag = "";
    private String time = "";
    private String rank = "";
    private boolean merges;
    private OutputFormat.Target output = OutputFormat.Target.STREAM;
    private OutputFormat.Target errors = OutputFormat.Target.STREAM;

    private OutputOptions() {}

    static OutputFormat read(Options job) {
        OutputOptions read = new OutputOptions();
        for (String value : job.all(Option.OUTPUT)) {
            // A comma in a file's name is no separator, unless a directive follows it.
            for (String directive : value.split("(?i),(?=tag|time|merge|xml|rank|file=|dir)", 0)) {
                read.apply(directive);
            }
        }
        for (String name : job.all(Option.OUTPUT_STEM)) {
            read.apply("file=" + name);
        }
        for (String name : job.all(Option.OUTPUT_FOLDER)) {
            read.apply("dir=" + name);
        }
        String outputFile = job.last(Option.OUTPUT_FILE);
        String errorFile = job.last(Option.ERROR_FILE);
        String marks = read.time + read.tag;
        return new OutputFormat(
                job.last(Option.LINE_PREFIX, read.rank) + (marks.isEmpty() ? "" : marks + "<%s>: "),
                read.merges,
                outputFile == null ? read.output : new OutputFormat.Target(outputFile, false),
                errorFile == null ? read.errors : new OutputFormat.Target(errorFile, false),
                job.number(Option.OUTPUT_RANK, 0, LaunchOptions.NOBODY));
    }

    private void apply(String directive) {
        boolean copies = !directive.toLowerCase(Locale.ROOT).endsWith(ONLY_FILES);
        String[] parts =
                directive.replaceFirst("(?i)(:raw)?(" + ONLY_FILES + ")?$", "").split("=", 2);
        String path = parts.length == 2 ? parts[1].replace("%", "%%") : "";
        switch (parts[0].toLowerCase(Locale.ROOT) + (path.isEmpty() ? "" : "=")) {
            case "" -> {}
            case "tag", "tag-fullname" -> tag = "[%j,%r]";
            case "tag-detailed" -> tag = "[%j,%r][%h]";
            case "timestamp", "time" -> time = "[%T]";
            case "rank" -> rank = "[%r] ";
            case "merge", "merge-stderr-to-stdout" -> merges = true;
            case "file=" -> {
                output = new OutputFormat.Target(path + "%J.%R", copies);
                errors = output;
            }
            case "dir=", "directory=" -> {
                output = new OutputFormat.Target(path + "/%j/rank.%R/%s", copies);
                errors = output;
            }
            default ->
                throw LaunchException.usage(
                        "--output is tag, tag-detailed, timestamp, rank, merge, file=NAME or dir=FOLDER, and not "
                                + directive);
        }
    }
}
