package org.openucx.jucx.ucp;

import org.openucx.jucx.UcxParams;

/** The parameters of an exported key, which no call takes. */
public class UcpMemPackParams extends UcxParams {
    /** Makes the defaults. */
    public UcpMemPackParams() {}

    @Override
    public UcpMemPackParams clear() {
        super.clear();
        return this;
    }

    /** Asks for a key that another context can import. */
    public UcpMemPackParams exported() {
        return this;
    }
}
