/**
 * Sends alerts and reports by mail and to webhooks. Admins define the destinations, and an outbox
 * in the database keeps each message until its receiver has accepted it.
 */
package aloft.server.execution.alert;
