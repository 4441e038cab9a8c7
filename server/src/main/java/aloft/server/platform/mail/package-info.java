/** Sends mail through the SMTP server that the options name. */
package aloft.server.platform.mail;
