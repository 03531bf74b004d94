package io.weft.internal.monitor;

import java.util.List;

/**
 * Where one thread of a rank is.
 *
 * @param call the call of Weft that it is in, or the empty string
 * @param frames the program's own frames, the innermost first
 * @param closing whether it is closing something, as a thread does while an exception passes through it
 * @param needs what it waits for, once it has waited for a while
 * @param nearMisses messages that have come, and would do but for one thing
 */
public record ThreadReport(
        String call, List<String> frames, boolean closing, List<ReportLine> needs, List<ReportLine> nearMisses) {}
