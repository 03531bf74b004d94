package io.weft.messaging.protocol;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Encoding;
import io.weft.base.settings.Setting;
import io.weft.transport.Host;
import io.weft.transport.Link;
import io.weft.transport.Transport;
import io.weft.transport.local.LocalTransport;
import io.weft.transport.local.Switchboard;
import io.weft.transport.shm.ShmTransport;
import io.weft.transport.tcp.TcpTransport;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The transports of one engine, best first. Each is either open, or absent for a known reason. */
public final class Transports {
    private final Host host;
    private final Directory directory;
    private final Transport[] open;
    private final Map<String, String> absent = new LinkedHashMap<>();

    private interface Opener {
        Transport open() throws IOException;
    }

    Transports(Host host, Directory directory, Switchboard switchboard) {
        this.host = host;
        this.directory = directory;
        List<Transport> opened = new ArrayList<>();
        // A rank reaches itself whatever is excluded.
        opened.add(new LocalTransport(host, isAllowed(LocalTransport.NAME) ? switchboard : new Switchboard(1)));
        boolean allInProcess = isAllowed(LocalTransport.NAME) && switchboard.capacity() > host.neighbours();
        if (!allInProcess && host.neighbours() > 0) {
            tryOpening(opened, ShmTransport.NAME, () -> new ShmTransport(host));
            tryOpening(opened, TcpTransport.NAME, () -> new TcpTransport(host));
        }
        this.open = opened.toArray(new Transport[0]);
    }

    private boolean isAllowed(String name) {
        return host.settings().get(Setting.TLS).allows(name);
    }

    private void tryOpening(List<Transport> opened, String name, Opener opener) {
        if (!isAllowed(name)) {
            absent.put(name, "is excluded by " + host.settings().assignment(Setting.TLS));
            return;
        }
        try {
            opened.add(opener.open());
        } catch (IOException e) {
            absent.put(name, "is absent (" + reason(e) + ")");
            host.log().warn(name + " " + absent.get(name));
        }
    }

    private static String reason(IOException e) {
        return e instanceof FileSystemException ? e.toString() : String.valueOf(e.getMessage());
    }

    byte[] address() {
        return Encoding.of(out -> {
            for (Transport transport : open) {
                out.writeUTF(transport.name());
                Encoding.writeField(out, transport.address());
            }
        });
    }

    /** Connects by the best transport that reaches a peer, or throws with the reason of each. */
    Link connect(long peer) {
        Map<String, byte[]> addresses = decode(peer, directory.addressOf(peer));
        StringJoiner reasons = new StringJoiner("; ");
        for (Transport transport : open) {
            byte[] address = addresses.get(transport.name());
            try {
                if (address == null) {
                    throw new IOException("it has no " + transport.name());
                }
                Link link = transport.connect(peer, address);
                host.log().info("reaches " + directory.nameOf(peer) + " by " + transport.name());
                return link;
            } catch (IOException e) {
                reasons.add(transport.name()
                        + (isAllowed(transport.name())
                                ? " fails (" + reason(e) + ")"
                                : " is excluded by " + host.settings().assignment(Setting.TLS)));
            }
        }
        absent.forEach((name, reason) -> reasons.add(name + " " + reason));
        throw new WeftException(
                ErrorClass.UNREACHABLE, "no transport reaches " + directory.nameOf(peer) + ": " + reasons);
    }

    private Map<String, byte[]> decode(long peer, byte[] address) {
        Map<String, byte[]> addresses = new HashMap<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(address))) {
            while (in.available() > 0) {
                addresses.put(in.readUTF(), Encoding.readField(in));
            }
        } catch (IOException e) {
            throw new WeftException(ErrorClass.UNREACHABLE, directory.nameOf(peer) + " has a malformed address", e);
        }
        return addresses;
    }

    /** Returns the open transports, best first. */
    public List<Transport> list() {
        return List.of(open);
    }

    // Each kind has a call of its own, which the compiler can inline. One call for all would be a virtual one.
    int poll() {
        int work = 0;
        for (Transport transport : open) {
            if (transport instanceof LocalTransport local) {
                work += local.poll();
            } else if (transport instanceof ShmTransport shm) {
                work += shm.poll();
            } else {
                work += transport.poll();
            }
        }
        return work;
    }

    void arm() {
        for (Transport transport : open) {
            transport.arm();
        }
    }

    void audit() {
        for (Transport transport : open) {
            transport.audit();
        }
    }

    void close() {
        for (Transport transport : open) {
            transport.close();
        }
    }
}
