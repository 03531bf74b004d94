package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.messaging.protocol.Receive;
import io.weft.messaging.protocol.Transfer;

/** A message on its way into the program's buffer. */
final class Receiving extends Operation<Received> implements Transfer.Observer {
    private final Receive receive;

    private Receiving(Driver driver, Receive receive) {
        super(driver, "receive");
        this.receive = receive;
    }

    static Operation<Received> of(Driver driver, Receive receive) {
        Receiving receiving = new Receiving(driver, receive);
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
    boolean tryCancelling() {
        return receive.cancel(CANCELLED);
    }
}
