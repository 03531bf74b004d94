package io.weft.c;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object that may have a name, attributes, hints and an error handler. */
class Holder extends Handle {
    volatile Handler handler;
    private volatile String name = "";
    private final Map<Keyval, Long> attributes = Collections.synchronizedMap(new LinkedHashMap<>());
    private volatile Map<String, String> hints;

    /** The hints are those that the standard gives such objects, with their defaults. */
    Holder(Handler handler, Map<String, String> hints) {
        this.handler = handler;
        this.hints = hints;
    }

    String name() {
        return name;
    }

    void setName(String newName) {
        name = newName.substring(0, Math.min(newName.length(), Abi.MAX_OBJECT_NAME - 1))
                .stripTrailing();
    }

    final Map<String, String> hints() {
        return hints;
    }

    /** Others are dropped, since a program may take a hint that comes back for one that is heeded. */
    final void setHints(Map<String, String> given) {
        Map<String, String> merged = new TreeMap<>(hints);
        merged.replaceAll(given::getOrDefault);
        hints = merged;
    }

    /** Returns the value of a key of the standard's own, or null if this has none. */
    @Nullable
    Long predefined(int key) {
        return null;
    }

    final @Nullable Long attribute(Keyval key) {
        return attributes.get(key);
    }

    final void setAttribute(Keyval key, long value) {
        deleteAttribute(key);
        key.retain();
        attributes.put(key, value);
    }

    /** If the callback fails, the value stays. */
    final void deleteAttribute(Keyval key) {
        Long value = attributes.get(key);
        if (value != null) {
            key.delete(this, value);
            if (attributes.remove(key) != null) {
                key.release();
            }
        }
    }

    final void deleteAttributes() {
        new ArrayList<>(attributes.keySet()).reversed().forEach(this::deleteAttribute);
    }

    /** If a callback fails, the duplicate keeps none. */
    final void copyAttributesTo(Holder duplicate) {
        try {
            for (Keyval key : new ArrayList<>(attributes.keySet())) {
                Long value = attributes.get(key);
                if (value != null) {
                    key.copy(this, value).ifPresent(copy -> duplicate.setAttribute(key, copy));
                }
            }
        } catch (Failure e) {
            duplicate.retain();
            try {
                duplicate.deleteAttributes();
            } finally {
                duplicate.release();
            }
            throw e;
        }
    }
}
