// What the server and a worker say to each other. Every call is one-way, so both services share
// one connection and neither side ever waits for the other.
//
// After a change, raise the version in Handshake, run this in protocol/ with Thrift 0.17, and
// commit the result:
//   thrift --gen java:generated_annotations=suppress -out src/main/java src/main/thrift/aloft.thrift

namespace java aloft.protocol.generated

struct Configuration {
  1: required map<string, string> properties
  // By interpreter: code that runs once in each session, before anything else.
  2: required map<string, string> precode
  // How long a worker that has run something waits for a server that has gone.
  3: required i32 orphanSeconds
}

struct RunRequest {
  1: required string runId
  2: required string sessionId
  3: required string interpreter
  4: required string code
  5: required map<string, string> properties
  6: required string user
  // Means nothing to the worker. It tells a restarted server where the run belongs.
  7: required string ticket
}

struct WireColumn {
  1: required string name
  // The name of an aloft.api.Table.Kind.
  2: required string kind
  3: required string typeName
  // One for each row. Thrift has no null, so a null is empty here and has its bit set in `nulls`.
  4: required list<string> cells
  5: required binary nulls
}

struct WireTable {
  1: required list<WireColumn> columns
  2: required bool truncated
}

struct WireFailure {
  1: required string message
  2: required string detail
  // From 1. Columns are UTF-16 units.
  3: optional i32 line
  4: optional i32 column
}

struct RunEnd {
  1: required bool cancelled
  2: optional WireFailure failure
  3: required list<string> defined
  4: required list<string> used
  5: required i64 elapsedMillis
}

service WorkerService {
  // The first call on every connection. Only the first configuration counts.
  oneway void attach(1: Configuration configuration)
  oneway void run(1: RunRequest request)
  oneway void cancel(1: string runId)
  // The server has stored the run's end, or has no use for it.
  oneway void forget(1: string runId)
  oneway void closeSession(1: string sessionId)
  oneway void measure()
  oneway void stop()
}

// A run starts, has any number of other events, and ends. One that is cancelled may never start.
service ServerService {
  // Answers attach, with the ticket of each run that is not forgotten. All of their events follow
  // again, from the start.
  oneway void attached(1: string instanceId, 2: i64 pid, 3: map<string, string> ticketsByRunId)
  // An age and not a time, since the two machines' clocks may differ.
  oneway void started(1: string runId, 2: i64 millisAgo)
  oneway void printed(1: string runId, 2: string text)
  // In place of printed text that the worker no longer has.
  oneway void omitted(1: string runId, 2: i64 lines, 3: i64 characters)
  oneway void showed(1: string runId, 2: WireTable table)
  oneway void stepped(1: string runId, 2: string step)
  oneway void ended(1: string runId, 2: RunEnd ending)
  oneway void measured(1: i64 heapUsed, 2: i64 heapLimit)
}
