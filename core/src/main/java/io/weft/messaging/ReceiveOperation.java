package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Transfer;

/** A receive into the program's buffer. */
final class ReceiveOperation extends InputOperation<Received> implements Transfer.Observer {
    private final Receive receive;
    private final boolean forAnyEndpoint;

    private ReceiveOperation(WorkerCore core, Receive receive) {
        super(core, "receive");
        this.receive = receive;
        this.forAnyEndpoint = !receive.isDirected();
    }

    static Operation<Received> of(WorkerCore core, Receive receive) {
        ReceiveOperation receiving = new ReceiveOperation(core, receive);
        receive.observe(receiving);
        return receiving;
    }

    @Override
    public void onEnd(Transfer transfer) {
        if (receive.failure() != null) {
            end(null, receive.failure());
        } else if (receive.size() > receive.capacity()) {
            end(
                    null,
                    new Completion.Failure(
                            ErrorClass.TRUNCATED,
                            "a message of " + receive.size() + " bytes from " + receive.peer()
                                    + " was truncated to a buffer that holds " + receive.capacity()));
        } else {
            end(Received.of(receive.peer(), receive), null);
        }
        receive.release();
    }

    @Override
    boolean isForAnyEndpoint() {
        return forAnyEndpoint;
    }

    @Override
    boolean tryWithdrawing() {
        return receive.withdraw();
    }

    @Override
    void repost() {
        receive.repost();
    }

    @Override
    void endWithdrawn(Completion.Failure cause) {
        receive.cancelWithdrawn(cause);
    }
}
