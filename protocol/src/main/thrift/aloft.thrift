// What the server and a worker say to each other. Every call is one-way, so both services share
// one connection and neither side ever waits for the other. A field named "kind", "state" or
// "severity" holds the name of a constant of the matching enum in aloft.api.
//
// After a change, run this in protocol/ with Thrift 0.17, and commit the result. If a worker that
// outlived an upgrade could not follow, raise the version in Handshake too.
//   thrift --gen java:generated_annotations=suppress -out src/main/java src/main/thrift/aloft.thrift

namespace java aloft.protocol.generated

struct WireConfiguration {
  1: required map<string, string> properties
  // By interpreter: code that runs once in each session, before anything else.
  2: required map<string, string> precode
  // How long a worker that has run something waits for a server that has gone.
  3: required i32 orphanSeconds
  // The setting's secrets, which no output may show.
  4: required list<string> secrets
  // Whether a session keeps anything from one run to the next.
  5: required bool keepsVariables
}

// Whose a run or an editor's question is.
struct WireCaller {
  1: required string sessionId
  2: required string interpreter
  3: required string user
  4: required string noteId
  5: required string noteName
  6: required string paragraphId
  7: required string paragraphTitle
  8: required string paragraphText
  // The properties in the paragraph's prefix.
  9: required map<string, string> properties
  10: optional string credentialUser
  11: optional string credentialPassword
  // Whether the results go to one viewer of a report, and not into the note.
  12: optional bool forReport
}

// The user and the note for which code calls the server.
struct WirePrincipal {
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

struct WireJar {
  // On the server's machine.
  1: required string path
  2: required i64 size
}

struct WireFile {
  // Below files/.
  1: required string path
  2: required i64 size
  3: required i64 modified
  // Whether the run's code names it.
  4: required bool named
}

// The uploaded files that a worker has to have copies of, and the copies that it has to remove.
struct WireFiles {
  1: required list<WireFile> wanted
  2: required list<string> obsolete
}

struct WireOption {
  1: required string value
  2: required string label
}

struct WireForm {
  1: required string name
  2: required string label
  3: required string kind
  4: required bool noteWide
  5: required list<string> defaults
  6: required list<WireOption> options
}

struct WireRun {
  1: required string runId
  2: required WireCaller caller
  3: required list<WirePiece> code
  4: required map<string, WireAnswer> answers
  5: required map<string, WireAnswer> noteAnswers
  // The dependencies that the setting has gained since the worker's launch.
  6: required list<WireLibrary> libraries
  // Whether the paragraph shows a chart, which needs every row.
  7: required bool wholeTables
  // The passwords in the code. No output of the session may show them from now on.
  8: required list<string> secrets
  // The forms that code can read by their names alone: those in the code, and the note's.
  9: optional list<WireForm> forms
  // The names of the answers that came with the call, and not from the note.
  10: optional set<string> given
  // Whether the worker cannot read the uploaded files itself, and so has to fetch copies.
  20: optional bool copiesFiles
}

struct WireColumn {
  1: required string name
  2: required string kind
  3: required string typeName
  // One for each row. Thrift has no null, so a null is empty here and has its bit set in `nulls`.
  4: required list<string> cells
  5: required binary nulls
  6: optional list<string> categories
}

struct WireTable {
  1: required list<WireColumn> columns
  2: required bool truncated
}

struct WireMarkup {
  1: required string kind
  2: required string content
}

struct WireBundle {
  1: required map<string, string> data
  2: required string metadata
  3: required string id
}

union WireOutput {
  1: WireMarkup markup
  2: WireTable table
  3: WireBundle bundle
  // Replaces the note's outputs that have its id.
  4: WireBundle update
  // Removes the run's outputs so far.
  5: bool cleared
}

// As aloft.protocol.RowBatch has it.
struct WireRows {
  1: required string resultId
  2: required i64 offset
  3: required i64 rowCount
  4: required binary data
  5: required bool last
  6: required bool tooLarge
  7: required bool arrow
}

struct WireStage {
  1: required string name
  2: required i32 done
  3: required i32 running
  4: required i32 failed
  5: required i32 total
}

struct WireJob {
  1: required string id
  2: required string title
  3: required string link
  4: required string state
  5: required list<WireStage> stages
}

struct WireFailure {
  1: required string message
  2: required string detail
  // Both count from 1. Columns are UTF-16 units.
  3: optional i32 line
  4: optional i32 column
  // Describes the set-up that the failure offers, as aloft.api.RunFailure has it.
  5: optional string setUp
}

// As aloft.protocol.TableReference has it. The table has no rows.
struct WireTableReference {
  1: required string resultId
  2: required WireTable columns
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
  11: WireTableReference reference
}

struct WireEnd {
  1: required bool cancelled
  2: optional WireFailure failure
  3: required list<string> defined
  4: required list<string> used
  5: required i64 elapsedMillis
  // It is set if the code has ended the run of its whole note.
  6: optional WireValue exitValue
}

// One note's call of another.
struct WireNoteCall {
  // The worker chooses it, and names the call by it from then on.
  1: required string handle
  2: required WirePrincipal caller
  3: required string path
  // A map from the forms' names to their values.
  4: required WireValue params
  // Whether the values may stand as code, as aloft.api.Template.Value has it.
  5: required bool trusted
  // The secrets that the values hold, which the called note has to mask too.
  6: required list<string> secrets
  // Zero means that there is no limit.
  7: required i64 timeoutMillis
}

struct WirePoolEntry {
  1: required string name
  2: required string user
  3: required string noteId
  // Whether it may stand as code, as aloft.api.Template.Value has it.
  4: required bool trusted
  5: required i64 millisAgo
}

struct WireCopy {
  1: required WireValue value
  // Whether the value is the bytes of a serialized Java object, and not its plain form.
  2: required bool serialized
  // The secrets that the value holds, which the session that takes it has to mask too.
  3: required list<string> secrets
}

struct WireFound {
  1: required bool trusted
  // Who put the value.
  2: required string user
  // Absent if the worker that asked holds the value itself.
  3: optional WireCopy copy
}

// Names a variable of an Angular template.
struct WireKey {
  1: required string noteId
  2: required string paragraphId
  3: required string name
}

struct WireCompletion {
  1: required string text
  2: required string kind
  3: required string detail
}

struct WireCompletions {
  1: required i32 start
  2: required list<WireCompletion> items
}

struct WireExplanation {
  1: required i32 start
  2: required i32 stop
  3: required string signature
  4: required string documentation
}

struct WireProblem {
  1: required i32 start
  2: required i32 stop
  3: required string severity
  4: required string message
}

struct WireDefined {
  1: required string name
  2: required string kind
  3: required string typeName
  4: required string preview
  5: required string code
  6: required bool hasParts
}

struct WirePage {
  1: required i32 status
  2: required string contentType
  3: required string redirect
  4: required binary content
}

union WireReply {
  // Why the call failed.
  1: string refusal
  // The reply to a call that has no result, or that found nothing.
  2: bool nothing
  3: WireValue value
  4: list<string> texts
  5: WireCompletions completions
  6: WireExplanation explanation
  7: list<WireProblem> problems
  8: list<WireDefined> defined
  9: WirePage page
  10: WireCopy copy
  11: WireFound found
  12: list<WireJar> jars
  13: bool permitted
  20: WireFiles files
}

// A call that has a callId is answered by the other side's `reply`. A run's id or a callId is
// always the first argument, so that a receiver that has no room for a message knows whose it is.
service WorkerService {
  // The first call on every connection. Only the first configuration counts.
  oneway void attach(1: WireConfiguration configuration)
  oneway void run(1: WireRun request)
  // A run that sends the rows of a result that was truncated.
  oneway void fetch(1: string runId, 2: string noteId, 3: string resultId)
  oneway void cancel(1: string runId)
  // The server has stored the run's end, or has no use for it. What the run prints from now on is
  // late output, which quotes `startedAt`. That is zero if no paragraph shows the run.
  oneway void forget(1: string runId, 2: i64 startedAt)

  // These five stand for the methods of aloft.api.Interpreter that have their names.
  oneway void complete(1: i64 callId, 2: WireCaller caller, 3: string code, 4: i32 cursor)
  oneway void explain(
    1: i64 callId, 2: WireCaller caller, 3: string code, 4: i32 offset, 5: list<string> earlier)
  oneway void check(1: i64 callId, 2: WireCaller caller, 3: string code, 4: list<string> earlier)
  // If the caller names no interpreter, the group lists the path.
  oneway void listDefined(1: i64 callId, 2: WireCaller caller, 3: list<string> path)
  oneway void tellWidget(1: i64 callId, 2: WireCaller caller, 3: string message)
  oneway void browse(1: i64 callId, 2: string verb, 3: string base, 4: string path)

  // Asks for a copy of a pool value: its original, serialized, if it is of that language.
  oneway void copy(1: i64 callId, 2: string name, 3: string user, 4: string language)
  oneway void keep(1: WirePoolEntry entry, 2: WireValue value)
  oneway void drop(1: string name, 2: string user)
  oneway void rebound(1: WireKey key, 2: string user, 3: WireValue before, 4: WireValue after)
  oneway void reply(1: i64 callId, 2: WireReply reply)
  oneway void closeSession(1: string sessionId)
  oneway void measure()
  oneway void stop()
}

// A run starts, has any number of other events, and ends. One that is cancelled may never start.
service ServerService {
  // Answers attach, with each run that is not forgotten. All of their events follow again, from
  // the start.
  oneway void attached(
    1: string instanceId, 2: i64 pid, 3: set<string> runIds, 4: list<WirePoolEntry> pool)
  // A worker runs no code until the server permits it, so a cancel cannot be overtaken.
  oneway void mayStart(1: i64 callId, 2: string runId)
  // An age and not a time, since the two machines' clocks may differ.
  oneway void started(1: string runId, 2: i64 millisAgo)
  oneway void printed(1: string runId, 2: string text)
  // Stands in place of printed text that the worker no longer has.
  oneway void omitted(1: string runId, 2: i64 lines, 3: i64 characters)
  // The result id is empty unless the output is a truncated table whose rows can be fetched.
  oneway void showed(1: string runId, 2: WireOutput output, 3: string resultId)
  // Unlike the other events, this is never sent again.
  oneway void fetched(1: string runId, 2: WireRows rows)
  // The worker no longer has the result that the run was to fetch.
  oneway void resultMissing(1: string runId)
  oneway void stepped(1: string runId, 2: string step)
  oneway void progressed(1: string runId, 2: list<WireJob> jobs)
  oneway void asked(1: string runId, 2: WireForm form)
  // Asks the person who ran the paragraph. The reply's value is their text.
  oneway void readLine(1: i64 callId, 2: string runId, 3: string prompt, 4: bool secret)
  oneway void ended(1: string runId, 2: WireEnd ending)
  // Output of work that a forgotten run left behind. The server takes it only if the note itself
  // records that the paragraph's latest run started at that time in this worker.
  oneway void late(
    1: string runId, 2: string noteId, 3: string paragraphId, 4: i64 startedAt, 5: WireOutput output)
  oneway void measured(1: i64 heapUsed, 2: i64 heapLimit)
  oneway void reply(1: i64 callId, 2: WireReply reply)

  oneway void shared(1: WirePoolEntry entry)
  oneway void find(1: i64 callId, 2: WirePrincipal caller, 3: string name, 4: string language)
  oneway void unshare(1: i64 callId, 2: WirePrincipal caller, 3: string name)
  oneway void listShared(1: i64 callId, 2: WirePrincipal caller)
  // Makes ready a table that the pool value of that name refers to, and answers with its number of
  // rows. The worker chooses the handle, by which it reads parts of the table and then closes it.
  oneway void openTable(
    1: i64 callId, 2: WirePrincipal caller, 3: string name, 4: WireValue table, 5: string handle)
  oneway void readTable(1: i64 callId, 2: string handle, 3: i64 offset, 4: i32 count, 5: bool arrow)
  oneway void closeTable(1: string handle)
  oneway void listParagraphs(1: i64 callId, 2: WirePrincipal caller, 3: string noteId)
  oneway void queue(
    1: i64 callId, 2: WirePrincipal caller, 3: string noteId, 4: list<string> paragraphIds)
  // Answers with the id of the note that has this id or path.
  oneway void findNote(1: i64 callId, 2: WirePrincipal caller, 3: string idOrPath)
  // Answers with two texts: the called note's path, and the address of the call's outputs.
  oneway void startCall(1: i64 callId, 2: WireNoteCall request)
  // Answers with the value that the called note has exited with, or refuses with its error.
  oneway void awaitCall(1: i64 callId, 2: string handle)
  // Forgets the call, and cancels it if it has not ended.
  oneway void closeCall(1: string handle)
  // These two read the stored credentials of the user whose run it is, while that run lasts.
  oneway void readSecret(1: i64 callId, 2: string runId, 3: string scope, 4: string key)
  oneway void listSecrets(1: i64 callId, 2: string runId)
  oneway void bind(1: i64 callId, 2: WirePrincipal caller, 3: WireKey key, 4: WireValue value)
  oneway void unbind(1: i64 callId, 2: WirePrincipal caller, 3: WireKey key)
  oneway void lookUp(1: i64 callId, 2: WirePrincipal caller, 3: WireKey key)
  oneway void resolve(1: i64 callId, 2: list<WireLibrary> libraries, 3: list<string> repositories)
  oneway void listFiles(1: i64 callId, 2: string runId, 3: list<string> held)
  oneway void readFile(
    1: i64 callId, 2: string runId, 3: string path, 4: i64 modified, 5: i64 offset)
  oneway void readJar(1: i64 callId, 2: string path, 3: i64 offset)
}
