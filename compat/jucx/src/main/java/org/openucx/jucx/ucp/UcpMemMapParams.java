package org.openucx.jucx.ucp;

import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxParams;

/** Describes memory to map or to allocate. */
public class UcpMemMapParams extends UcxParams {
    long address;
    long length;
    int memoryType;
    boolean allocates;
    boolean isReadOnly;

    @Nullable
    String unsupported;

    /** Makes the defaults. */
    public UcpMemMapParams() {}

    @Override
    public UcpMemMapParams clear() {
        super.clear();
        address = 0;
        length = 0;
        memoryType = 0;
        allocates = false;
        isReadOnly = false;
        unsupported = null;
        return this;
    }

    /** Sets where it begins. */
    public UcpMemMapParams setAddress(long address) {
        this.address = address;
        return this;
    }

    /** Sets its size in bytes. */
    public UcpMemMapParams setLength(long length) {
        this.length = length;
        return this;
    }

    /** Has the context allocate it. */
    public UcpMemMapParams allocate() {
        allocates = true;
        return this;
    }

    /** Sets the {@code UCP_MEM_MAP_PROT} bits, of which Weft heeds whether peers may write. */
    public UcpMemMapParams setProtection(long protection) {
        isReadOnly = (protection & UcpConstants.UCP_MEM_MAP_PROT_REMOTE_WRITE) == 0;
        return this;
    }

    /** Sets its type, which must be host memory or unknown. */
    public UcpMemMapParams setMemoryType(int memoryType) {
        this.memoryType = memoryType;
        return this;
    }

    /** Makes the mapping fail as unsupported. */
    public UcpMemMapParams fixed() {
        unsupported = "allocating at a fixed address";
        return this;
    }

    /** Makes the mapping fail as unsupported. */
    public UcpMemMapParams setExportedMemh(long expMemh) {
        unsupported = "importing memory";
        return this;
    }

    /** Is a hint that Weft does not need. */
    public UcpMemMapParams nonBlocking() {
        return this;
    }

    /** Returns where it begins. */
    public long getAddress() {
        return address;
    }

    /** Returns its size in bytes. */
    public long getLength() {
        return length;
    }
}
