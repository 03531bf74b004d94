/**
 * Starts the processes of a job, serves their requests, forwards their output, and makes sure that none outlives the job.
 *
 * <pre>
 *  JobLauncher --- NodeDaemon --- local ranks
 *       |
 *  RemoteDaemon === ssh or srun === DaemonProcess --- NodeDaemon --- that host's ranks
 *                                        |
 *                                   RemoteDaemon === further hosts
 * </pre>
 */
@NullMarked
package io.weft.cli.launch;

import org.jspecify.annotations.NullMarked;
