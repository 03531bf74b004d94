/**
 * The memory of NVIDIA devices, through the CUDA driver API. The other layers see it as a {@link
 * io.weft.internal.buffer.cuda.DeviceStorage}, and touch no class of this package until a buffer says that it is on a device. It may
 * use {@code datatype}, {@code os} and {@code util}.
 */
@NullMarked
package io.weft.internal.buffer.cuda;

import org.jspecify.annotations.NullMarked;
