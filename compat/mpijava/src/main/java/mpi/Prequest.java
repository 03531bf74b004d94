package mpi;

import java.util.Arrays;
import java.util.function.Supplier;

/** A send or a receive that can be started again and again. */
public class Prequest extends Request {
    private final Supplier<Request> starter;

    Prequest(Supplier<Request> starter) {
        this.starter = starter;
    }

    /** Starts it with what its buffer holds now. */
    public void Start() {
        if (!Is_null()) {
            throw new MPIException("Start of a request that has yet to be waited for");
        }
        adopt(starter.get());
    }

    /** Starts all of them, in order. */
    public static void Startall(Prequest[] requests) {
        Arrays.stream(requests).forEach(Prequest::Start);
    }
}
