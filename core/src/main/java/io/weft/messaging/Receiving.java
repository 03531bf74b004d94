package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.messaging.protocol.Receive;
import io.weft.messaging.protocol.Transfer;

/** A message on its way into the program's buffer. */
final class Receiving extends Intake<Received> implements Transfer.Observer {
    private final Receive receive;

    private Receiving(Sessions sessions, Receive receive) {
        super(sessions, "receive");
        this.receive = receive;
    }

    static Operation<Received> of(Sessions sessions, Receive receive) {
        Receiving receiving = new Receiving(sessions, receive);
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
                    new Transfer.Failure(
                            ErrorClass.TRUNCATED,
                            "a message of " + receive.size() + " bytes from " + receive.peer()
                                    + " was truncated to a buffer that holds " + receive.capacity()));
        } else {
            end(Received.of(receive.peer(), receive), null);
        }
        receive.release();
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
    void endWithdrawn(Transfer.Failure cause) {
        receive.cancelWithdrawn(cause);
    }
}
