/** The files that people upload, which code reads as {@code files/...}, and who may use them. */
package aloft.server.access.uploads;
