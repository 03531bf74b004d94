package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.base.settings.Settings;
import io.weft.messaging.protocol.Directory;
import io.weft.messaging.protocol.Engine;
import io.weft.messaging.protocol.Peer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A member of a job, with the engine through which it reaches the others. */
public final class Rank implements Directory {
    private final Job job;
    private final Engine engine;
    private final Guests guests;

    /** Opens the transports and publishes their address. It waits for no other rank. */
    public Rank(Job job, Settings settings) {
        this.job = job;
        this.guests = new Guests(job.size());
        Engine.Identity identity =
                new Engine.Identity(identityOf(job.rank()), false, job.size() - 1, job.secret(), job.switchboard());
        this.engine = new Engine(identity, this, settings);
        job.publish(engine.address());
    }

    public Job job() {
        return job;
    }

    public Engine engine() {
        return engine;
    }

    public Peer peer(int rank) {
        return engine.peer(identityOf(rank));
    }

    /** Makes an error whose message begins with this rank's name. */
    public WeftException error(ErrorClass errorClass, String message) {
        return error(errorClass, message, null);
    }

    public WeftException error(ErrorClass errorClass, String message, @Nullable Throwable cause) {
        return new WeftException(errorClass, "rank " + job.rank() + ": " + message, cause);
    }

    /** Returns what tells a rank from those of all jobs. Its number is one of this job, or one that {@link #admit} gave. */
    public long identityOf(int rank) {
        return rank < job.size()
                ? (long) job.id() << Integer.SIZE | rank
                : guests.withNumber(rank).identity();
    }

    public int numberOf(long identity) {
        return isOfThisJob(identity) ? (int) identity : guests.numberOf(identity);
    }

    public boolean isOfThisJob(long identity) {
        return (int) (identity >> Integer.SIZE) == job.id() && Integer.compareUnsigned((int) identity, job.size()) < 0;
    }

    /** Returns what a rank of another job needs to reach this one. */
    public byte[] contact() {
        engine.transports().openForOtherProcesses();
        return new Guests.Contact(identityOf(job.rank()), job.secret(), engine.address()).encode();
    }

    /** Learns of ranks by their contacts, one after another, and returns their numbers. */
    public int[] admit(byte[] contacts) {
        try {
            List<Guests.Contact> all = Guests.Contact.decodeAll(contacts);
            for (Guests.Contact contact : all) {
                if (!isOfThisJob(contact.identity()) && guests.add(contact)) {
                    engine.peer(contact.identity()).retry();
                }
            }
            return all.stream()
                    .mapToInt(contact -> numberOf(contact.identity()))
                    .toArray();
        } catch (IOException e) {
            throw error(ErrorClass.ADDRESS, "the address of another job is malformed", e);
        }
    }

    @Override
    public byte[] addressOf(long peer) {
        return isOfThisJob(peer)
                ? job.addressOf((int) peer)
                : guests.withNumber(guests.numberOf(peer)).address();
    }

    @Override
    public Secret secretOf(long peer, Secret own) {
        return isOfThisJob(peer)
                ? own
                : guests.withNumber(guests.numberOf(peer)).secret();
    }

    @Override
    public String nameOf(long peer) {
        return "rank " + (int) peer + (isOfThisJob(peer) ? "" : " of another job");
    }

    public void close() {
        engine.close();
        job.leave();
    }
}
