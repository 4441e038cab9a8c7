// What the server and a worker say to each other. Every call is one-way, so both services share
// one connection and neither side ever waits for the other.
//
// After a change, run this in protocol/ with Thrift 0.17, and commit the result:
//   thrift --gen java:generated_annotations=suppress -out src/main/java src/main/thrift/aloft.thrift

namespace java aloft.protocol.generated

struct RunRequest {
  1: required string runId
  2: required string sessionId
  3: required string interpreter
  4: required string code
  5: required map<string, string> properties
  6: required string user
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
}

service WorkerService {
  oneway void run(1: RunRequest request)
  oneway void cancel(1: string runId)
}

// A run starts, has any number of other events, and ends. One that is cancelled may never start.
service ServerService {
  oneway void started(1: string runId)
  oneway void printed(1: string runId, 2: string text)
  oneway void showed(1: string runId, 2: WireTable table)
  oneway void stepped(1: string runId, 2: string step)
  oneway void ended(1: string runId, 2: RunEnd ending)
}
