package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcxActiveMessage;
import io.weft.internal.ucp.UcxActiveMessages;

/** The flags of UCP, with the values that they have in C. */
public class UcpConstants {
    /** This process may read. */
    public static final long UCP_MEM_MAP_PROT_LOCAL_READ = 1;
    /** This process may write. */
    public static final long UCP_MEM_MAP_PROT_LOCAL_WRITE = 2;
    /** Peers may read. */
    public static final long UCP_MEM_MAP_PROT_REMOTE_READ = 1 << 8;
    /** Peers may write. */
    public static final long UCP_MEM_MAP_PROT_REMOTE_WRITE = 1 << 9;
    /** A receive from a stream fills its buffer. */
    public static final long UCP_STREAM_RECV_FLAG_WAITALL = 1;
    /** A handler may keep the data. */
    public static final long UCP_AM_RECV_ATTR_FLAG_DATA = UcxActiveMessage.HAS_DATA;
    /** A handler has to ask for the data. */
    public static final long UCP_AM_RECV_ATTR_FLAG_RNDV = UcxActiveMessage.IS_RENDEZVOUS;
    /** The handler gets an endpoint for a reply. */
    public static final long UCP_AM_SEND_FLAG_REPLY = UcxActiveMessages.REPLY;
    /** The handler gets the data, whatever its size. */
    public static final long UCP_AM_SEND_FLAG_EAGER = UcxActiveMessages.EAGER;
    /** The handler has to ask for the data, whatever its size. */
    public static final long UCP_AM_SEND_FLAG_RNDV = UcxActiveMessages.RENDEZVOUS;
    /** A handler gets whole messages, as every handler does. */
    public static final long UCP_AM_FLAG_WHOLE_MSG = 1;
    /** A handler may keep the data, as every handler may. */
    public static final long UCP_AM_FLAG_PERSISTENT_DATA = 2;

    /** Makes an object that has no use. */
    public UcpConstants() {}
}
