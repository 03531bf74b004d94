package io.weft.messaging.protocol;

import io.weft.messaging.progress.Condition;
import io.weft.ErrorClass;
import io.weft.base.Secret;
import io.weft.base.settings.Settings;
import io.weft.transport.local.Switchboard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Engines that know each other's addresses, all driven by the test's own thread. */
public final class Engines implements Directory, AutoCloseable {
    private final Secret secret = Secret.random();
    private final Switchboard switchboard = new Switchboard(8);
    private final List<Engine> engines = new ArrayList<>();
    private final Map<Long, Consumer<byte[]>> edits = new HashMap<>();

    public Engine add(Map<String, String> settings) {
        return add(secret, settings);
    }

    public Engine add(Secret held, Map<String, String> settings) {
        Engine.Identity identity = new Engine.Identity(engines.size(), false, 1, 1, held, switchboard);
        engines.add(new Engine(identity, this, new Settings(settings, Map.of(), Map.of())));
        return engines.getLast();
    }

    public void closeLast() {
        engines.removeLast().close(() -> {});
    }

    /** Has an engine's address changed before the others get it. */
    public void redirect(long peer, Consumer<byte[]> edit) {
        edits.put(peer, edit);
    }

    public void driveUntil(Condition condition) throws InterruptedException {
        while (!condition.isMet()) {
            engines.forEach(engine -> engine.progress().drain());
            Thread.sleep(1);
        }
    }

    @Override
    public byte[] addressOf(long peer) {
        byte[] address = engines.get((int) peer).address();
        edits.getOrDefault(peer, _ -> {}).accept(address);
        return address;
    }

    @Override
    public String nameOf(long peer) {
        return "engine " + peer;
    }

    @Override
    public void close() {
        for (Engine engine : engines) {
            engine.progress().abort(new Transfer.Failure(ErrorClass.ABORTED, "the test is over"));
            engine.close(() -> {});
        }
    }
}
