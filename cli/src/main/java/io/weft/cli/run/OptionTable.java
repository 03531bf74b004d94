package io.weft.cli.run;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every option of the launchers of Open MPI 4.1 and 5.0 and of Hydra, with what Weft does. A name may have one dash or two. */
public final class OptionTable {
    private static final String NO_DEBUGGER = "use --debug RANK, or start gdb as the program";
    private static final String ONE_JOB = "each launcher runs one job, with daemons of its own";
    private static final String SAME_FILES = "the hosts must have the files already";
    private static final String NO_RESTART = "a rank that has ended is not started again";

    private OptionTable() {}

    /** What becomes of an option. */
    public enum Treatment {
        ACTED_ON,
        REWRITTEN,
        ACCEPTED,
        REFUSED
    }

    /**
     * One option.
     *
     * @param names its names, with spaces between them
     * @param parameters a word for each value that it takes
     * @param text its help, the words that take its place with {@code $1} for its value, or why it is refused
     */
    public record Row(String names, String parameters, Treatment treatment, String text) {
        public int arity() {
            return parameters.isEmpty() ? 0 : parameters.split(" ", -1).length;
        }

        boolean hasName(String bare) {
            return (names + " ").contains("-" + bare + " ")
                    && List.of(names.replace("--", "-").split(" ", -1)).contains("-" + bare);
        }
    }

    /** The options that Weft acts on come first, in the order of {@link Option}. */
    public static List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (Option option : Option.values()) {
            rows.add(new Row(option.names, option.parameters, Treatment.ACTED_ON, option.help));
        }
        rows.addAll(rewritten());
        rows.addAll(accepted());
        rows.addAll(refused());
        return rows;
    }

    static @Nullable Option optionOf(Row row) {
        for (Option option : Option.values()) {
            if (option.names.equals(row.names)) {
                return option;
            }
        }
        return null;
    }

    private static List<Row> rewritten() {
        return List.of(
                rewrite("-N --npernode", "N", "--ppr $1:node"),
                rewrite("--pernode", "", "--ppr 1:node"),
                rewrite("--npersocket", "N", "--ppr $1:socket"),
                rewrite("--byslot", "", "--map-by slot"),
                rewrite("--bycore", "", "--map-by core"),
                rewrite("--bynode", "", "--map-by node"),
                rewrite("--cpus-per-proc --cpus-per-rank", "N", "--map-by :PE=$1"),
                rewrite("--cpu-set --cpu-list", "CORES", "--map-by :PE-LIST=$1"),
                rewrite("--use-hwthread-cpus", "", "--map-by :HWTCPUS"),
                rewrite("--oversubscribe", "", "--map-by :OVERSUBSCRIBE"),
                rewrite("--nooversubscribe", "", "--map-by :NOOVERSUBSCRIBE"),
                rewrite("--nolocal -skip-launch-node", "", "--map-by :NOLOCAL"),
                rewrite("--bind-to-core", "", "--bind-to core"),
                rewrite("--bind-to-socket", "", "--bind-to socket"),
                rewrite("--report-bindings", "", "--display bindings"),
                rewrite(
                        "--display-map --display-devel-map --display-diffable-map --output-proctable",
                        "",
                        "--display map"),
                rewrite("--display-allocation --display-devel-allocation --display-topo", "", "--display allocation"),
                rewrite("--tag-output", "", "--output tag"),
                rewrite("--timestamp-output", "", "--output timestamp"),
                rewrite("--merge-stderr-to-stdout", "", "--output merge"),
                rewrite("-l -prepend-rank", "", "--output rank"),
                rewrite("--set-env", "NAME=VALUE", "-x $1"),
                rewrite("--path", "FOLDERS", "--prepend-env PATH[:] $1"),
                rewrite("-genvnone -envnone", "", "-genvlist ,"),
                rewrite("-iface", "DEVICE", "-genv UCX_NET_DEVICES $1"),
                rewrite("-launcher-exec -bootstrap-exec", "COMMAND", "-genv WEFT_LAUNCH_AGENT $1"),
                rewrite("--enable-recovery --recoverable -disable-auto-cleanup", "", "--with-ft ulfm"),
                rewrite("--disable-recovery -enable-auto-cleanup", "", "--with-ft no"),
                rewrite("--donotlaunch", "", "--do-not-launch"));
    }

    private static List<Row> accepted() {
        return List.of(
                accept(
                        "--allow-run-as-root --noprefix --no-app-prefix --hetero-nodes -hybrid-hosts --novm --set-sid",
                        ""),
                accept(
                        "-q --quiet -v --verbose -d --debug-devel --debug-daemons --debug-daemons-file --show-progress -profile",
                        ""),
                accept(
                        "--leave-session-attached --do-not-resolve --use-regexp --fwd-mpirun-port --aggregate-help-messages",
                        ""),
                accept(
                        "--get-stack-traces --report-state-on-timeout --report-child-jobs-separately -print-all-exitcodes",
                        ""),
                accept("-enable-x -disable-x -pmi-port -enable-hostname-propagation -disable-hostname-propagation", ""),
                accept("--notifyerrors --error-nonzero-status", ""),
                accept("--prefix --pmix-prefix --app-pmix-prefix --launch-agent --tmpdir", "PATH"),
                accept(
                        "--personality -rmk -topolib -demux -localhost -membind -memory-alloc-kinds --stream-buffering",
                        "NAME"),
                accept("--ompi-server -nameserver --report-uri --report-events", "ADDRESS"),
                accept("--max-vm-size --spawn-timeout", "N"));
    }

    private static List<Row> refused() {
        return List.of(
                refuse("--tv --debugger --xterm --stop-on-exec --stop-in-init --stop-in-app", NO_DEBUGGER),
                refuse(
                        "--dvm --hnp --terminate --system-server --singleton --keepalive --add-host --add-hostfile",
                        ONE_JOB),
                refuse("-s --preload-binary --preload-files", SAME_FILES),
                refuse("--continuous --max-restarts --autorestart", NO_RESTART),
                refuse("--xml --xml-file", "the output is plain text; --tag-output says whose each line is"),
                refuse("--set-cwd-to-session-dir", "name a folder with --wdir"),
                refuse("--index-argv-by-rank", "a script can read OMPI_COMM_WORLD_RANK"),
                refuse("--exec-agent --default-exec-agent", "put that command before the program"),
                refuse("--forward-signals", "the launcher forwards SIGUSR1 and SIGUSR2, and no other signal"),
                refuse("--cartofile -cf", "use --rankfile"),
                refuse("--pset", "a session has only the standard's process sets"),
                refuse("-usize", "the size of the universe cannot be set"),
                refuse("-g -gpus-per-proc -gpu-subdevs-per-proc", "a script can choose a GPU by MPI_LOCALRANKID"));
    }

    private static Row rewrite(String names, String parameters, String replacement) {
        return new Row(names, parameters, Treatment.REWRITTEN, replacement);
    }

    private static Row accept(String names, String parameters) {
        return new Row(names, parameters, Treatment.ACCEPTED, "");
    }

    private static Row refuse(String names, String reason) {
        return new Row(names, "", Treatment.REFUSED, reason);
    }
}
