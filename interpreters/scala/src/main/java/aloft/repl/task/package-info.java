/**
 * What compiled paragraphs call while they run, on the driver and in tasks. These classes travel to
 * executors, so they are Java 8 and depend on the JDK alone.
 */
package aloft.repl.task;
