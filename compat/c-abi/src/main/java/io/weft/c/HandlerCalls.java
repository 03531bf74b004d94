package io.weft.c;

/** The error handlers of all kinds of object. */
final class HandlerCalls {
    private HandlerCalls() {}

    static Handler createErrhandler(long function) {
        return new Handler(C.checked(function));
    }

    static void errhandlerFree(Cell handler) {
        Handler.of(handler.get()).free(handler, Abi.ERRHANDLER_NULL);
    }

    static void setErrhandler(Holder holder, Handler handler) {
        holder.handler = handler;
    }

    static Handler getErrhandler(Holder holder) {
        return holder.handler;
    }

    static void callErrhandler(Holder holder, int code) {
        new Failure(code, "the program has raised it").in(holder).raise("a call of the error handler", holder);
    }

    static void fileSetErrhandler(long file, Handler handler) {
        setErrhandler(FileHandle.orNone(file), handler);
    }

    static Handler fileGetErrhandler(long file) {
        return getErrhandler(FileHandle.orNone(file));
    }

    static void fileCallErrhandler(long file, int code) {
        callErrhandler(FileHandle.orNone(file), code);
    }
}
