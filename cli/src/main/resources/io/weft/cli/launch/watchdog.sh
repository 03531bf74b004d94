# Cleans up after a job once its standard input ends, which is when the launcher is done or dead.
# Arguments: the job's temporary folder, and the NAME=VALUE that marks the environment of the job's processes.
# Input: "started PID" and "ended PID" for each rank, "signal NAME" for all, then "done" unless the launcher was killed.
trap '' HUP INT QUIT TERM USR1 USR2
started='' ended=' ' done=''
signal_ranks() {
    for rank in $started; do
        case $ended in
        *" $rank "*) ;;
        *) kill -s "$1" "$rank" ;;
        esac
    done
}

while read -r event pid; do
    case $event in
    started) started="$started $pid" ;;
    ended) ended="$ended$pid " ;;
    signal) signal_ranks "$pid" ;;
    done) done=yes ;;
    esac
done

signal_ranks KILL

# A rank that was being started as the launcher died gets its environment a moment later.
[ -n "$done" ] || sleep 0.2

# Where there is a /proc, the mark also finds what the ranks started and left behind.
for _ in 1 2 3 4 5; do
    found=$(grep -lsxzF -e "$2" /proc/[0-9]*/environ)
    [ -n "$found" ] || break
    for file in $found; do
        pid=${file#/proc/}
        kill -KILL "${pid%/environ}"
    done
done

rm -rf "$1"
