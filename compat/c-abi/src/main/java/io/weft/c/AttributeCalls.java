package io.weft.c;

import java.util.Map;

/** The attributes, names and hints of all kinds of object. */
final class AttributeCalls {
    private AttributeCalls() {}

    static void commCreateKeyval(long copier, long deleter, Cell key, long state) {
        key.set(new Keyval(Comm.class, copier, deleter, state).retain());
    }

    static void typeCreateKeyval(long copier, long deleter, Cell key, long state) {
        key.set(new Keyval(Type.class, copier, deleter, state).retain());
    }

    static void winCreateKeyval(long copier, long deleter, Cell key, long state) {
        key.set(new Keyval(Win.class, copier, deleter, state).retain());
    }

    static void freeKeyval(Cell key) {
        Keyval.of(key.get()).free(key);
    }

    static void setAttr(Holder holder, int key, long value) {
        holder.setAttribute(Keyval.of(key, holder), value);
    }

    static boolean getAttr(Holder holder, int key, Cell result) {
        boolean predefined = key >= Abi.TAG_UB && key <= Abi.WIN_MODEL;
        Long value = predefined ? holder.predefined(key) : holder.attribute(Keyval.of(key, holder));
        if (value != null) {
            result.set(value);
        }
        return value != null;
    }

    static void deleteAttr(Holder holder, int key) {
        holder.deleteAttribute(Keyval.of(key, holder));
    }

    static void setName(Holder holder, String name) {
        holder.setName(name);
    }

    static void commGetName(long comm, Text name) {
        name.set(comm == Abi.COMM_NULL ? "MPI_COMM_NULL" : Comm.of(comm).name(), Abi.MAX_OBJECT_NAME);
    }

    static void typeGetName(long type, Text name) {
        name.set(type == Abi.DATATYPE_NULL ? "MPI_DATATYPE_NULL" : Type.of(type).name(), Abi.MAX_OBJECT_NAME);
    }

    static void winGetName(long win, Text name) {
        name.set(win == Abi.WIN_NULL ? "MPI_WIN_NULL" : Win.of(win).name(), Abi.MAX_OBJECT_NAME);
    }

    static void setInfo(Holder holder, Map<String, String> hints) {
        holder.setHints(hints);
    }

    static Info getInfo(Holder holder) {
        return new Info(holder.hints());
    }
}
