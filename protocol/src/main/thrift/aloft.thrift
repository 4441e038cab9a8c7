// What the server and a worker say to each other. Every call is one-way, so both services share
// one connection and neither side ever waits for the other.
//
// After a change, run this in protocol/ with Thrift 0.17, and commit the result. If a worker that
// outlived an upgrade could not follow, raise the version in Handshake too.
//   thrift --gen java:generated_annotations=suppress -out src/main/java src/main/thrift/aloft.thrift

namespace java aloft.protocol.generated

struct Configuration {
  1: required map<string, string> properties
  // By interpreter: code that runs once in each session, before anything else.
  2: required map<string, string> precode
  // How long a worker that has run something waits for a server that has gone.
  3: required i32 orphanSeconds
}

// Whose a run or a question is.
struct Caller {
  1: required string sessionId
  2: required string interpreter
  3: required string user
  4: required string noteId
  5: required string noteName
  6: required string paragraphId
  7: required string paragraphTitle
  8: required string paragraphText
  // Those of the paragraph's prefix.
  9: required map<string, string> properties
  10: optional string credentialUser
  11: optional string credentialPassword
}

struct Asker {
  1: required string user
  2: required string noteId
}

// Code, or with a name a value that is to be written into the code.
struct WirePiece {
  1: required string text
  2: optional string name
  3: optional bool trusted
  // As aloft.api.Template.Value has it.
  4: optional string blankForm
}

struct WireAnswer {
  1: required list<string> values
  2: required bool trusted
}

struct WireLibrary {
  1: required string artifact
  2: required list<string> exclusions
}

struct RunRequest {
  1: required string runId
  2: required Caller caller
  3: required list<WirePiece> code
  4: required map<string, WireAnswer> answers
  5: required map<string, WireAnswer> noteAnswers
  // Those that the setting has gained since the worker's launch.
  6: required list<WireLibrary> libraries
  // Means nothing to the worker. It tells a restarted server where the run belongs.
  7: required string ticket
  // Whether the paragraph shows a chart, which needs every row.
  8: required bool wholeTables
  // What the rows of a whole table must not show.
  9: required list<string> secrets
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

// Part of a whole result, from one row up to another, as aloft.protocol.Csv numbers them.
struct RowBatch {
  1: required string resultId
  2: required i64 firstRow
  3: required i64 endRow
  4: required binary csv
  5: required bool last
  6: required bool tooLarge
}

// A plain value, as aloft.api.Pool defines it. The server reads no other kind.
union WireValue {
  1: bool none
  2: string text
  3: bool truth
  4: i64 whole
  5: double real
  6: string decimal
  7: binary bytes
  8: list<WireValue> items
  // A map's keys and values, in turn.
  9: list<WireValue> entries
  10: WireTable table
}

struct Reply {
  1: optional WireValue value
  2: optional string refusal
}

struct PoolEntry {
  1: required string name
  2: required string user
  3: required string noteId
  // Whether it may stand as code, as aloft.api.Template.Value has it.
  4: required bool trusted
  5: required i64 millisAgo
}

struct WireKey {
  1: required string noteId
  2: required string paragraphId
  3: required string name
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

// Each stands for the method of aloft.api.Interpreter that has its name.
enum Topic {
  EXPLAIN = 1
  CHECK = 2
  LIST = 3
}

struct Inquiry {
  1: required Topic topic
  // The code of earlier paragraphs, or the path to list. With no interpreter, the group lists it.
  2: required list<string> texts
}

// A call that has a callId is answered by the other side's `reply`. Records of aloft.api that are
// small and seldom sent, such as forms, jobs and completions, travel as plain values.
service WorkerService {
  // The first call on every connection. Only the first configuration counts.
  oneway void attach(1: Configuration configuration)
  oneway void run(1: RunRequest request)
  // A run that sends the rows of a result that was cut. It sends none if the result is gone.
  oneway void fetch(1: string runId, 2: string noteId, 3: string resultId)
  oneway void cancel(1: string runId)
  // The server has stored the run's end, or has no use for it.
  oneway void forget(1: string runId)
  // Asks for completions, or with an inquiry for other help while typing.
  oneway void complete(
    1: i64 callId, 2: Caller caller, 3: string code, 4: i32 cursor, 5: Inquiry inquiry)
  // Asks for a copy of a pool value: its original, serialized, if it is of that language.
  oneway void copy(1: i64 callId, 2: PoolEntry entry, 3: string language)
  // The reply is a list of the page, or an empty one.
  oneway void browse(1: i64 callId, 2: string verb, 3: string base, 4: string path)
  oneway void keep(1: PoolEntry entry, 2: WireValue value)
  oneway void drop(1: PoolEntry entry)
  oneway void rebound(1: WireKey key, 2: string user, 3: WireValue before, 4: WireValue after)
  oneway void reply(1: i64 callId, 2: Reply reply)
  oneway void closeSession(1: string sessionId)
  oneway void measure()
  oneway void stop()
}

// A run starts, has any number of other events, and ends. One that is cancelled may never start.
service ServerService {
  // Answers attach, with the ticket of each run that is not forgotten. All of their events follow
  // again, from the start.
  oneway void attached(
    1: string instanceId, 2: i64 pid, 3: map<string, string> ticketsByRunId, 4: list<PoolEntry> pool)
  // An age and not a time, since the two machines' clocks may differ.
  oneway void started(1: string runId, 2: i64 millisAgo)
  oneway void printed(1: string runId, 2: string text)
  // In place of printed text that the worker no longer has.
  oneway void omitted(1: string runId, 2: i64 lines, 3: i64 characters)
  // The result id is empty unless the table is cut and its rows can be fetched.
  oneway void showed(1: string runId, 2: WireTable table, 3: string resultId)
  // Unlike the other events, this is never sent again.
  oneway void fetched(1: string runId, 2: RowBatch batch)
  oneway void drew(1: string runId, 2: WireValue markup)
  oneway void stepped(1: string runId, 2: string step)
  oneway void progressed(1: string runId, 2: WireValue jobs)
  oneway void asked(1: string runId, 2: WireValue form)
  oneway void ended(1: string runId, 2: RunEnd ending)
  oneway void measured(1: i64 heapUsed, 2: i64 heapLimit)
  oneway void reply(1: i64 callId, 2: Reply reply)

  oneway void shared(1: PoolEntry entry)
  // The reply is an empty list if nobody has the value. Otherwise it is whether the value is trusted,
  // and then its copy or, if the asking worker holds it, the name of the user who put it.
  oneway void find(1: i64 callId, 2: Asker asker, 3: string name, 4: string language)
  oneway void unshare(1: i64 callId, 2: Asker asker, 3: string name)
  oneway void listShared(1: i64 callId, 2: Asker asker)
  oneway void listParagraphs(1: i64 callId, 2: Asker asker, 3: string noteId)
  oneway void queue(1: i64 callId, 2: Asker asker, 3: string noteId, 4: list<string> paragraphIds)
  oneway void bind(1: i64 callId, 2: Asker asker, 3: WireKey key, 4: WireValue value)
  oneway void unbind(1: i64 callId, 2: Asker asker, 3: WireKey key)
  oneway void lookUp(1: i64 callId, 2: Asker asker, 3: WireKey key)
  // The reply maps the path of each jar, on the server's machine, to its size.
  oneway void resolve(1: i64 callId, 2: list<WireLibrary> libraries, 3: list<string> repositories)
  oneway void readJar(1: i64 callId, 2: string path, 3: i64 offset)
}
