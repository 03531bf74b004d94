package io.weft.cli.run;

/** The options that {@code weft run} acts on. {@link OptionTable} has those that it rewrites, accepts or refuses. */
enum Option {
    RANKS(Scope.PROGRAM, "-np -n -c", "N", "The number of ranks, from 1 to 65,536. The default is one for each slot."),
    CLASS_PATH(
            Scope.PROGRAM, "-cp -classpath --class-path", "PATH", "The program's class path. Weft comes first on it."),
    JVM_OPTION(Scope.PROGRAM, "-J --jvm-option", "OPTION", "An option for each rank's JVM, as in -J=-Xmx2g."),
    FOLDER(Scope.PROGRAM, "--wdir -wd", "FOLDER", "The ranks' working folder."),
    RANKS_PER_JVM(Scope.JOB, "--ranks-per-jvm", "K", "Runs K ranks in each JVM, each with static fields of its own."),

    HOST(
            Scope.PROGRAM,
            "--host -H",
            "NAME[:SLOTS],...",
            "The hosts to run on. With a hostfile, it chooses among that file's."),
    HOSTFILE(Scope.PROGRAM, "--hostfile --machinefile", "FILE", "A file with a line for each host."),
    DEFAULT_HOSTFILE(
            Scope.JOB, "--default-hostfile", "FILE", "The hostfile if no other option and no scheduler names hosts."),
    HYDRA_HOSTS(
            Scope.PROGRAM,
            "-hosts -hostlist -machine -machines -machinelist",
            "NAME[:SLOTS],...",
            "The hosts, which take ranks in turn as under Hydra."),
    HYDRA_HOSTFILE(Scope.PROGRAM, "-f", "FILE", "Is -hosts with a file."),
    RANKS_PER_TURN(Scope.PROGRAM, "-ppn", "N", "The hosts take N ranks each, in turn."),
    RANK_MAP(Scope.JOB, "-rankmap", "HOST,...", "For each rank the position of its host in the list, from 0."),
    HOST_ORDER(Scope.JOB, "-order-nodes", "ascending|descending", "Sorts the hosts by their slots."),
    LAUNCHER(
            Scope.JOB,
            "-launcher -bootstrap",
            "NAME",
            "ssh or rsh start the other hosts, and fork runs all ranks here. A scheduler is found without it."),

    MAP_BY(
            Scope.PROGRAM,
            "--map-by",
            "POLICY",
            "Where the ranks go: slot, node, socket, ppr:2:socket:PE=4 and others."),
    PER_OBJECT(Scope.PROGRAM, "--ppr", "N:OBJECT", "Is --map-by ppr:N:OBJECT, and wins over that option."),
    RANK_BY(Scope.PROGRAM, "--rank-by", "POLICY", "How the ranks are numbered: slot, node, fill, span, or an object."),
    BIND_TO(
            Scope.PROGRAM,
            "--bind-to -binding",
            "OBJECT",
            "Binds each rank to a core, a socket or another object, or to none."),
    RANKFILE(Scope.JOB, "--rankfile -rf", "FILE", "A file with the host and the cores of each rank."),
    DISPLAY(Scope.JOB, "--display", "WHAT,...", "Prints the allocation, the map or the bindings before the start."),
    DO_NOT_LAUNCH(Scope.JOB, "--do-not-launch", "", "Places the ranks, and starts none."),

    EXPORT(Scope.PROGRAM, "-x", "NAME[=VALUE]", "Sets or passes on a variable. NAME* passes on all that begin so."),
    PROGRAM_VARIABLE(Scope.PROGRAM, "-env", "NAME VALUE", "Sets a variable for this program alone."),
    JOB_VARIABLE(Scope.JOB, "-genv", "NAME VALUE", "Sets a variable for all programs."),
    PREPEND(
            Scope.JOB,
            "--prepend-env",
            "NAME[SEPARATOR] VALUE",
            "Puts a value before that of a variable, as in 'PATH[:]' /opt/bin."),
    APPEND(Scope.JOB, "--append-env", "NAME[SEPARATOR] VALUE", "Puts a value after that of a variable."),
    UNSET(Scope.JOB, "--unset-env", "NAME", "Removes a variable. NAME* removes all that begin so."),
    EXPORT_ALL(
            Scope.JOB,
            "-genvall -envall",
            "",
            "Passes the launcher's environment to other hosts, as -f, -hosts and -ppn do too."),
    EXPORT_ONLY(Scope.JOB, "-genvlist -envlist", "NAME,...", "The ranks of all programs inherit only these variables."),
    MCA(
            Scope.JOB,
            "--mca --gmca --omca --gomca --prtemca --pmixmca --gpmixmca",
            "NAME VALUE",
            "A parameter of Open MPI. Those that mean something here become settings."),

    OUTPUT(
            Scope.JOB,
            "--output",
            "HOW,...",
            "tag, timestamp, merge, file=NAME or dir=FOLDER. After a file, :nocopy writes only there."),
    OUTPUT_STEM(Scope.JOB, "--output-filename", "NAME[:nocopy]", "Also writes each rank's output to NAME.RANK."),
    OUTPUT_FOLDER(
            Scope.JOB,
            "--output-directory",
            "FOLDER[:nocopy]",
            "Also writes it to FOLDER/1/rank.RANK/stdout and stderr."),
    LINE_PREFIX(
            Scope.JOB,
            "-prepend-pattern",
            "PATTERN",
            "Goes before each line. %r is the rank, %h its host and %t the time."),
    OUTPUT_FILE(Scope.JOB, "-outfile-pattern -outfile", "PATTERN", "The standard output goes to these files alone."),
    ERROR_FILE(Scope.JOB, "-errfile-pattern -errfile", "PATTERN", "The standard error goes to these files alone."),
    OUTPUT_RANK(Scope.JOB, "-output-from", "RANK", "Drops the output of all other ranks."),
    INPUT(Scope.JOB, "--stdin", "RANK|none", "Who gets the standard input. The default is 0."),
    REPORT_PID(
            Scope.JOB,
            "--report-pid",
            "FILE",
            "Writes the launcher's process id. - is the standard output, and + the standard error."),

    TIMEOUT(
            Scope.JOB,
            "--timeout",
            "SECONDS",
            "Prints the ranks' stacks and ends the job after this long. Also MPIEXEC_TIMEOUT."),
    TOLERANCE(Scope.JOB, "--with-ft", "ulfm|no", "With ulfm, the job goes on when a rank dies."),
    CHECK(Scope.JOB, "--check", "", "Makes standard sends synchronous, and watches buffers in flight."),
    DEBUG(
            Scope.JOB,
            "--debug",
            "RANK[:PORT]",
            "Has a rank wait for a debugger on loopback. The default port is 5005, and 0 takes a free one."),
    TRACE(
            Scope.JOB,
            "--trace",
            "FILE.html|FILE.json",
            "Writes a page of the job's calls and messages, or Perfetto's JSON."),

    PROGRAMS_FILE(
            Scope.JOB,
            "--app -configfile",
            "FILE",
            "A file with the options and the command of a program on each line."),
    OPTIONS_FILE(Scope.JOB, "--tune -am -amca", "FILE,...", "Files of options, or of lines NAME = VALUE for --mca."),
    RUNTIME_OPTIONS(
            Scope.JOB, "--runtime-options -rtos", "NAME[=VALUE],...", "Each is taken as the option of that name."),
    HELP(Scope.JOB, "--help -h", "", "Prints the options."),
    VERSION(Scope.JOB, "--version -V -info", "", "Prints the version.");

    /** Whether an option holds for the program that follows it, or for all. */
    enum Scope {
        PROGRAM,
        JOB
    }

    final Scope scope;
    final String names;
    final String parameters;
    final String help;

    Option(Scope scope, String names, String parameters, String help) {
        this.scope = scope;
        this.names = names;
        this.parameters = parameters;
        this.help = help;
    }

    String title() {
        return names.split(" ", 2)[0];
    }
}
